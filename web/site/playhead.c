// What web/js/playhead.js needs besides the playhead's own functions.
#include "core/playhead.h"

#include <assert.h>
#include <stddef.h>
#include <stdlib.h>

static_assert(offsetof(rp_playhead, speed) == 8 && offsetof(rp_playhead, length) == 16 &&
                  offsetof(rp_playhead, paused) == 20 && offsetof(rp_playhead, seeking) == 24 &&
                  offsetof(rp_playhead, loop_from) == 56,
              "playhead.js reads the fields from memory");

/// For free().
rp_playhead *rp_playhead_create(uint32_t tick_rate);

rp_playhead *rp_playhead_create(uint32_t tick_rate) {
    rp_playhead *head = malloc(sizeof *head);
    if (!head) abort();
    rp_playhead_init(head, tick_rate);
    return head;
}
