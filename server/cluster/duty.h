// Each thing that a node does for the cluster is a duty, with its own thread and connection. A duty
// that fails, for whatever reason, begins again on a new connection from what is stored. So there
// is one path for starting and for every kind of recovery.
#pragma once

#include "cluster/cluster.h"
#include "cluster/link.h"
#include "feed/table.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RP_NODE_ID_SIZE = 17, RP_MAX_DUTIES = 8 };

typedef struct rp_duty rp_duty;

typedef struct rp_duty_kind {
    /// Goes on while rp_duty_goes_on(). Returns false, with the cause, if it cannot.
    bool (*work)(rp_duty *duty, rp_link *link, rp_error *error);
    /// Optional: called often while there is no connection.
    void (*while_offline)(rp_duty *duty);
    /// Optional: frees what `kept` holds.
    void (*finish)(rp_duty *duty);
    bool catches_up; ///< It clears `catching_up` itself.
} rp_duty_kind;

struct rp_duty {
    const rp_duty_kind *kind;
    rp_cluster *cluster;
    pthread_t thread;
    atomic_bool working, catching_up;
    rp_table kept; ///< The duty's own, from one connection to the next.
};

struct rp_cluster {
    rp_cluster_config config;
    char node[RP_NODE_ID_SIZE];
    rp_queue *claims; ///< Of rp_request.
    atomic_bool stopping;
    rp_duty duties[RP_MAX_DUTIES];
    int duty_count;

    pthread_mutex_t trouble_lock;
    rp_error trouble; ///< As last logged, or "".
};

/// Call it at each turn of a duty's loop. False once the node stops or the connection is lost.
bool rp_duty_goes_on(rp_duty *duty, const rp_link *link);

extern const rp_duty_kind rp_item_sender, rp_name_sender;
extern const rp_duty_kind rp_item_reader, rp_deletion_reader, rp_name_reader;
extern const rp_duty_kind rp_claim_handler, rp_room_sharer, rp_broadcaster, rp_relay;
