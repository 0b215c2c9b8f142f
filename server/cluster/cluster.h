// Makes this server one node of a cluster, over NATS. docs/cluster.md says what travels where.
#pragma once

#include "archive/archive.h"
#include "directory/directory.h"
#include "model/order.h"

typedef enum rp_node_role { RP_HOST_NODE, RP_WEB_NODE } rp_node_role;

/// What the cluster has this node's hosts do, from its own threads. See host/workers.h.
typedef struct rp_cluster_hosts {
    /// Gives a match for `adopt`, or NULL.
    void *(*rebuild)(void *context, rp_bytes file, uint32_t tick, rp_error *error);
    void (*adopt)(void *context, int port, rp_bytes stored_room, void *match);
    bool (*evict)(void *context, rp_bytes names);
    void *context;
} rp_cluster_hosts;

typedef struct rp_cluster_config {
    const char *url; ///< Or several, with commas between.
    rp_node_role role;
    const char *database;
    rp_archive *archive; ///< A web node's is never started.
    rp_feed *feed;
    rp_directory *directory; ///< A web node's holds only the hosts' rooms.

    // Only for a host:
    const char *address; ///< The HOST:PORT at which players reach it.
    void (*obey)(void *context, const rp_order *order); ///< Given other nodes' orders.
    void *context;
    rp_queue *takeovers; ///< Gives RP_REQUEST_TAKE_OVER.
    rp_cluster_hosts hosts;
} rp_cluster_config;

typedef struct rp_cluster rp_cluster;

/// Call it before the archive starts. Fails if NATS refuses the node, or cannot be reached by one
/// that has never joined.
rp_cluster *rp_cluster_open(const rp_cluster_config *config, rp_error *error);

void rp_cluster_start(rp_cluster *cluster);

/// Call it before the hosts stop, so that no room is taken over and then left.
void rp_cluster_take_no_more(rp_cluster *cluster);

/// Once the archive has stopped: waits a little for NATS to have its last commit, and gives up the
/// lease. Returns whether other hosts can then go on from exactly there.
bool rp_cluster_hand_over(rp_cluster *cluster);

/// Safe on NULL. The archive and the hosts must still be there, but have stopped.
void rp_cluster_close(rp_cluster *cluster);

/// Passes an order to the other hosts that NATS now reaches.
bool rp_cluster_send_order(rp_cluster *cluster, rp_order order, rp_error *error);

typedef struct rp_cluster_health {
    bool connected;   ///< Everything that needs NATS is working.
    bool catching_up; ///< It has not yet read what was there when it connected.
} rp_cluster_health;

rp_cluster_health rp_cluster_health_now(rp_cluster *cluster);
