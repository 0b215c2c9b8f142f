// Several networks as one, so that a host serves every kind of link alike.
#pragma once

#include "net/network.h"

/// For a server. Takes over both, and gives each new link the lowest free number. It waits as
/// `first` does, so that must also wake for `second`.
rp_network *rp_join_networks(rp_network *first, rp_network *second);
