// Names in their bucket, which decides who owns each. Every node keeps a copy in its archive.
#pragma once

#include "cluster/link.h"
#include "replication/replication.h"

/// Followed by a digest of the folded name.
#define RP_NAME_KEY_PREFIX "name."

/// Stores a name's standing, unless the bucket has one whose stamp is as high. Either way the item
/// is then as the bucket has it.
bool rp_name_publish(rp_link *link, rp_item *item, rp_error *error);

/// As rp_item_unpack().
bool rp_name_unpack(rp_link *link, natsMsg *message, rp_item *item, rp_error *error);
