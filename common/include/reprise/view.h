// Who is looking at a match, and how.
#pragma once

#include "capacity.h"
#include "fixed.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum rp_role { RP_ROLE_PLAYER, RP_ROLE_SPECTATOR, RP_ROLE_REPLAY } rp_role;

enum { RP_FOLLOW_ALL = -1, RP_MAX_CORRECTIONS = 8, RP_KEY_NAME_SIZE = 24 };

/// One tick as it was predicted and as it turned out. rp_smooth() fades the difference away.
typedef struct rp_correction {
    const void *before, *after;
    float weight; ///< Falls from 1 to 0.
} rp_correction;

/// What one person presses for each control, as it is printed on the key or the pad's button.
typedef struct rp_keys {
    char names[RP_MAX_CONTROLS][RP_KEY_NAME_SIZE];          ///< "" for a control that has none.
    char negative_names[RP_MAX_CONTROLS][RP_KEY_NAME_SIZE]; ///< For pushing an axis to its `min`.
} rp_keys;

typedef struct rp_view {
    float width, height; ///< Of the viewport. (0, 0) is its top left, and y grows downward.
    rp_role role;
    int follow; ///< A seat, or RP_FOLLOW_ALL: for spectators, and for several players at one
                ///< screen.
    int seat_count;
    const char *const *names; ///< By seat; "" for an empty one.
    uint32_t tick;            ///< How many updates `state` has had.

    const void *state;    ///< The state being drawn.
    const void *previous; ///< The state one tick earlier, or `state` again.
    float blend;          ///< How far from `previous` (0) to `state` (1) this frame is.
    rp_correction corrections[RP_MAX_CORRECTIONS];
    int correction_count;

    /// Set when `state` is a ghost: draw only the actor of seat `follow`, and no background, under
    /// the camera that this other view has.
    const struct rp_view *ghost_under;

    /// By seat, and NULL for a seat that nobody at this screen plays. The list may be NULL too.
    const rp_keys *const *keys;

    uint64_t reserved[8];
} rp_view;

/// Whether a person at this screen plays `seat`, and so can use a prompt.
static inline bool rp_plays_here(const rp_view *view, int seat) {
    return view->keys && view->keys[seat];
}

/// The key that `seat`'s player has for a control, such as "Space" or "←", or "" if there is none.
static inline const char *rp_key_name(const rp_view *view, int seat, int control) {
    return rp_plays_here(view, seat) ? view->keys[seat]->names[control] : "";
}

/// `field`, which is inside `view->state`, in another copy of the state.
static inline const void *rp_field_in(const rp_view *view, const void *field, const void *copy) {
    return (const char *)copy + ((const char *)field - (const char *)view->state);
}

/// Where to draw `field` of the state on this frame: between ticks, with corrections eased in.
/// A change beyond `teleport` is shown at once.
static inline rp_fixed rp_smooth(const rp_view *view, const rp_fixed *field, rp_fixed teleport) {
    rp_fixed shown = *field;
    rp_fixed step = *field - *(const rp_fixed *)rp_field_in(view, field, view->previous);
    if (rp_abs(step) <= teleport) shown -= (rp_fixed)((float)step * (1 - view->blend));
    for (int i = 0; i < view->correction_count; i++) {
        const rp_correction *correction = &view->corrections[i];
        rp_fixed error = *(const rp_fixed *)rp_field_in(view, field, correction->before) -
                         *(const rp_fixed *)rp_field_in(view, field, correction->after);
        if (rp_abs(error) <= teleport) shown += (rp_fixed)((float)error * correction->weight);
    }
    return shown;
}

/// rp_smooth(), for a game whose rules use floats.
static inline float rp_smooth_float(const rp_view *view, const float *field, float teleport) {
    float shown = *field;
    float step = *field - *(const float *)rp_field_in(view, field, view->previous);
    if (step * step <= teleport * teleport) shown -= step * (1 - view->blend);
    for (int i = 0; i < view->correction_count; i++) {
        const rp_correction *correction = &view->corrections[i];
        float error = *(const float *)rp_field_in(view, field, correction->before) -
                      *(const float *)rp_field_in(view, field, correction->after);
        if (error * error <= teleport * teleport) shown += error * correction->weight;
    }
    return shown;
}
