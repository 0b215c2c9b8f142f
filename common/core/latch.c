#include "core/latch.h"

#include "core/descriptor.h"

#include <string.h>

void rp_latch_set(rp_latch *latch, const rp_game *game, int control, int32_t value) {
    rp_input *now = &latch->waiting[latch->last];
    rp_control_kind kind = game->controls.items[control].kind;
    if (kind == RP_BUTTON) value = value != 0;
    if (rp_control_get(game, now, control) == value) return;

    // A button changes once a tick, and a click stays on the cell where it was made.
    bool must_wait =
        kind == RP_POINTER ? latch->changed & now->held : latch->changed >> control & 1;
    if (must_wait && latch->last + 1 < RP_LATCH_DEPTH) {
        now[1] = now[0];
        latch->last++;
        latch->changed = 0;
    }
    rp_control_set(game, &latch->waiting[latch->last], control, value);
    if (kind == RP_BUTTON) latch->changed ^= 1U << control;
}

rp_input rp_latch_take(rp_latch *latch) {
    rp_input input = latch->waiting[0];
    if (latch->last == 0) {
        latch->changed = 0;
    } else {
        memmove(latch->waiting, latch->waiting + 1, (size_t)latch->last-- * sizeof input);
    }
    return input;
}
