#include "net/flow.h"

#include <reprise/fixed.h>
#include <string.h>

enum { ALWAYS_REPEATED = 64 }; ///< Bytes: a second or more of button play.
static const rp_time rewind_timeout = 300 * RP_MILLISECOND;

/// A gap younger than this may be only reordering.
static const rp_time gap_timeout = 15 * RP_MILLISECOND;

enum { MAX_EARLY_SEGMENTS = 64 };

typedef struct early_segment {
    uint32_t offset, size;
    uint8_t bytes[RP_MAX_SEGMENT_SIZE];
} early_segment;

rp_flow rp_flow_start(uint32_t sending_from, uint32_t receiving_from) {
    return (rp_flow){.acknowledged = sending_from,
                     .sent = sending_from,
                     .sent_before = sending_from,
                     .rewound_to = UINT32_MAX,
                     .received = receiving_from};
}

void rp_flow_rewind(rp_flow *flow) {
    flow->sent = flow->sent_before = flow->rewound_to = flow->acknowledged;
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

static void extend(rp_flow *flow, uint32_t offset, rp_bytes bytes, rp_buffer *theirs) {
    rp_bytes fresh = rp_bytes_from(bytes, flow->received - offset);
    rp_buffer_append(theirs, fresh.data, fresh.size);
    flow->received += (uint32_t)fresh.size;
}

/// Keeps them in order of offset. Past the limit, the furthest goes.
static void keep_early(rp_flow *flow, const rp_segment *segment) {
    int place = RP_LENGTH(early_segment, &flow->early);
    rp_buffer_extend(&flow->early, sizeof(early_segment));
    early_segment *kept = RP_ITEMS(early_segment, &flow->early);
    for (; place > 0 && kept[place - 1].offset > segment->offset; place--) {
        kept[place] = kept[place - 1];
    }
    kept[place].offset = segment->offset;
    kept[place].size = (uint32_t)segment->bytes.size;
    if (segment->bytes.size) memcpy(kept[place].bytes, segment->bytes.data, segment->bytes.size);
    flow->early.size = (size_t)rp_min((int64_t)flow->early.size, MAX_EARLY_SEGMENTS * sizeof *kept);
}

static void receive(rp_flow *flow, const rp_segment *segment, rp_time now, rp_buffer *theirs) {
    if (segment->offset > flow->received) {
        if (!flow->early.size) flow->gap_since = now;
        keep_early(flow, segment);
    } else {
        extend(flow, segment->offset, segment->bytes, theirs);
        const early_segment *kept = RP_ITEMS(early_segment, &flow->early);
        int used = 0;
        for (; used < RP_LENGTH(early_segment, &flow->early) && kept[used].offset <= flow->received;
             used++) {
            extend(flow, kept[used].offset, (rp_bytes){kept[used].bytes, kept[used].size}, theirs);
        }
        rp_buffer_remove(&flow->early, 0, (size_t)used * sizeof *kept);
    }
    flow->missed = flow->early.size && now - flow->gap_since >= gap_timeout;
}

bool rp_flow_take(rp_flow *flow, const rp_segment *segment, size_t length, rp_time now,
                  rp_buffer *theirs) {
    if (segment->received > length) return false;
    flow->acknowledged = (uint32_t)rp_max(flow->acknowledged, segment->received);
    flow->sent = (uint32_t)rp_max(flow->sent, flow->acknowledged);
    // Reports of one miss keep coming for a round trip, and need one answer.
    if (segment->missed && segment->received == flow->acknowledged &&
        (flow->acknowledged != flow->rewound_to || now - flow->rewound_at > rewind_timeout)) {
        rp_flow_rewind(flow);
        flow->rewound_at = now;
    }
    receive(flow, segment, now, theirs);
    return true;
}

void rp_flow_free(rp_flow *flow) {
    rp_buffer_free(&flow->early);
}
