// What web/js/stall.js calls.
#include "core/waiting.h"

#include <assert.h>
#include <stddef.h>

static_assert(offsetof(rp_waiting_notice, text) == 32, "stall.js reads the fields from memory");

/// Valid until the next call.
const rp_waiting_notice *rp_page_waiting(const rp_playhead *head, int delay_seconds, uint32_t tick,
                                         double moves_at, double now);

const rp_waiting_notice *rp_page_waiting(const rp_playhead *head, int delay_seconds, uint32_t tick,
                                         double moves_at, double now) {
    static rp_waiting_notice notice;
    notice = rp_waiting_notice_of(&(rp_waiting){delay_seconds, tick, moves_at}, head, now);
    return &notice;
}
