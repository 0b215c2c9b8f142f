#include "exports.h"
#include "instance.h"

/// Gathers bytes until they hold the header. Until then, the error says that they are cut short.
static bool open_timeline(rp_bytes more) {
    static rp_buffer beginning;
    rp_buffer_append(&beginning, more.data, more.size);
    rp_bytes file = rp_buffer_bytes(&beginning);
    rp_header header;
    size_t header_size;
    rp_wire_status status = rp_header_read(file, &header, &header_size, &rp_web.error);
    if (status != RP_WIRE_OK) return status == RP_WIRE_SHORT;

    // Opened on the header alone, a file that is damaged later still plays up to the damage.
    rp_web.timeline =
        rp_timeline_open(&reprise_game, rp_bytes_up_to(file, header_size), 0, &rp_web.error);
    bool sound =
        rp_web.timeline &&
        rp_timeline_append(rp_web.timeline, rp_bytes_from(file, header_size), 0, &rp_web.error);
    rp_buffer_free(&beginning);
    return sound;
}

bool rp_web_feed(uint32_t tick) {
    rp_bytes more = rp_buffer_bytes(&rp_web.inbox);
    if (!rp_web.timeline) {
        if (!open_timeline(more)) return false;
        more.size = 0;
    }
    return !rp_web.timeline || rp_timeline_append(rp_web.timeline, more, tick, &rp_web.error);
}

void rp_web_seek(uint32_t tick) {
    if (rp_web.timeline) rp_timeline_seek(rp_web.timeline, tick);
}

bool rp_web_survey(uint32_t ticks) {
    if (rp_web.ghost && rp_web.ghost != rp_web.timeline) rp_timeline_survey(rp_web.ghost, ticks);
    return rp_web.timeline && rp_timeline_survey(rp_web.timeline, ticks);
}

const rp_bytes *rp_web_marks(void) {
    int count = 0;
    const rp_mark *marks = rp_web.timeline ? rp_timeline_marks(rp_web.timeline, &count) : NULL;
    return rp_web_reply((rp_bytes){(const uint8_t *)marks, count * sizeof *marks});
}
