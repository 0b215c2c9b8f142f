#include "core/changes.h"

#include "core/descriptor.h"

int rp_changes_toward(const rp_game *game, rp_input *current, const rp_input *wanted, int seat,
                      rp_change changes[RP_MAX_CONTROLS]) {
    int count = 0;
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        int32_t value = rp_control_get(game, wanted, i);
        if (control->kind == RP_AXIS) value = (int32_t)rp_clamp(value, control->min, control->max);
        if (!rp_control_allows(control, value)) value = 0;
        int32_t delta = value - rp_control_get(game, current, i);
        if (!delta) continue;
        changes[count++] =
            (rp_change){.seat = (uint8_t)seat, .control = (uint8_t)i, .delta = delta};
        rp_control_set(game, current, i, value);
    }
    return count;
}

int rp_changes_due(const rp_change *waiting, int count, const rp_layout *layout, uint32_t tick) {
    uint32_t toggled = 0, first_toggled_at = UINT32_MAX;
    int due = 0;
    for (; due < count && waiting[due].tick <= tick; due++) {
        rp_change change = waiting[due];
        uint32_t bit = 1U << change.control;
        if (layout->valued_controls & bit) {
            if (change.tick > first_toggled_at) break;
        } else {
            if (toggled & bit) break;
            if (!toggled) first_toggled_at = change.tick;
            toggled |= bit;
        }
    }
    return due;
}
