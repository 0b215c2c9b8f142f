// Two byte streams, one each way, over unreliable datagrams: a player's changes go up, and the
// match's log comes down. Recent bytes ride again on later datagrams, so that one loss costs no
// round trip.
#pragma once

#include "core/time.h"
#include "core/wire.h"

enum { RP_MAX_SEGMENT_SIZE = 1100 };

/// The part of a datagram that belongs to the streams.
typedef struct rp_segment {
    uint32_t received; ///< How much of the other stream the sender has.
    bool missed;       ///< It has seen bytes beyond that, and wants all from there again.
    uint32_t offset;
    rp_bytes bytes;
} rp_segment;

/// One end. Every position is an offset in a whole stream.
typedef struct rp_flow {
    uint32_t acknowledged, sent;
    uint32_t sent_before; ///< What `sent` was before the latest datagram.
    uint32_t rewound_to;
    rp_time rewound_at;
    uint32_t received;
    rp_buffer early; ///< Segments that came before the bytes ahead of them.
    rp_time gap_since;
    bool missed;
} rp_flow;

rp_flow rp_flow_start(uint32_t sending_from, uint32_t receiving_from);
void rp_flow_free(rp_flow *flow);

/// Sends again all that is not acknowledged.
void rp_flow_rewind(rp_flow *flow);

/// What the next datagram carries. `unacknowledged` is our stream from `flow->acknowledged` on.
rp_segment rp_flow_next(rp_flow *flow, rp_bytes unacknowledged);

/// Whether all of the other stream has come, up to the end of a segment that was just taken.
static inline bool rp_flow_has_all(const rp_flow *flow, const rp_segment *segment) {
    return flow->received >= segment->offset + segment->bytes.size;
}

/// Takes a datagram's segment, and appends to `theirs` the bytes that now extend their stream.
/// Fails if it acknowledges more than the `length` of ours.
bool rp_flow_take(rp_flow *flow, const rp_segment *segment, size_t length, rp_time now,
                  rp_buffer *theirs);
