#include "net/flow.h"

#include <reprise/fixed.h>

enum { ALWAYS_REPEATED = 64 }; ///< Bytes: a second or more of button play.
static const rp_time rewind_patience = 300 * RP_MILLISECOND;

rp_flow rp_flow_start(uint32_t sending_from, uint32_t receiving_from) {
    return (rp_flow){.acknowledged = sending_from,
                     .sent = sending_from,
                     .sent_before = sending_from,
                     .rewound_to = UINT32_MAX,
                     .received = receiving_from};
}

rp_segment rp_flow_next(rp_flow *flow, rp_bytes unacknowledged) {
    int64_t end =
        rp_min(flow->acknowledged + (int64_t)unacknowledged.size, flow->sent + RP_MAX_SEGMENT_SIZE);
    int64_t start = rp_min(flow->sent_before, (int64_t)flow->sent - ALWAYS_REPEATED);
    start = rp_max(start, rp_max(flow->acknowledged, end - RP_MAX_SEGMENT_SIZE));
    flow->sent_before = flow->sent;
    flow->sent = (uint32_t)end;
    rp_bytes bytes = rp_bytes_from(unacknowledged, start - flow->acknowledged);
    return (rp_segment){flow->received, flow->missed, (uint32_t)start,
                        rp_bytes_up_to(bytes, end - start)};
}

bool rp_flow_take(rp_flow *flow, const rp_segment *segment, size_t length, rp_time now,
                  rp_bytes *fresh) {
    if (segment->received > length) return false;
    flow->acknowledged = (uint32_t)rp_max(flow->acknowledged, segment->received);
    flow->sent = (uint32_t)rp_max(flow->sent, flow->acknowledged);
    // Reports of one miss keep coming for a round trip, and need one answer.
    if (segment->missed &&
        (flow->acknowledged != flow->rewound_to || now - flow->rewound_at > rewind_patience)) {
        flow->sent = flow->sent_before = flow->rewound_to = flow->acknowledged;
        flow->rewound_at = now;
    }

    flow->missed = segment->offset > flow->received;
    *fresh = flow->missed ? (rp_bytes){0}
                          : rp_bytes_from(segment->bytes, flow->received - segment->offset);
    flow->received += (uint32_t)fresh->size;
    return true;
}
