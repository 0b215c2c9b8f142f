// Builds, game versions and ended matches in the stream. Each has a subject of its own, on which
// the first message stays, so sending one again does nothing. A deletion is an empty message that
// takes the match's place. What does not fit in one message goes ahead of it in chunks.
#pragma once

#include "cluster/link.h"
#include "replication/replication.h"

/// Followed by KIND.NAME.
#define RP_ITEM_PREFIX RP_ITEMS_PREFIX "item."

bool rp_item_publish(rp_link *link, const rp_item *item, rp_error *error);

/// Fills a zeroed item from its message and chunks. The kind stays "" if there is nothing to take.
bool rp_item_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error);

/// The same for a message that came without its body, of which only a deletion is taken.
bool rp_deletion_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error);
