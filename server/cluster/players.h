// Players in their bucket, of which every node keeps a copy in its archive. It has these keys:
//
//     name.ID          a player's record
//     name.DIGEST      a folded name's owner and ban, as 1.0 left them; only read
//     claim.DIGEST     the record of whoever last took a folded name or a skeleton
//
// A name is won by compare-and-set on its claims. A claim is never given back: the next to want the
// name finds that its player has since lost it.
#pragma once

#include "cluster/link.h"
#include "replication/players.h"

#define RP_PLAYER_KEY_PREFIX "name."

/// While any node listens here, the bucket lacks names that are taken, and no new one is given.
#define RP_RESTORING_SUBJECT "reprise.restoring"

/// Stores a player's record, unless the bucket has one whose stamp is as high: then the archive
/// takes that.
bool rp_player_publish(rp_link *link, rp_archive *archive, rp_player_id id, rp_error *error);

/// As rp_item_unpack().
bool rp_player_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error);
