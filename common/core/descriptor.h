// Questions that hosts ask of a game's descriptor.
#pragma once

#include "core/error.h"

#include <reprise/game.h>
#include <reprise/random.h>

/// Checks all that the rest of Reprise relies on.
bool rp_game_validate(const rp_game *game, rp_error *error);

/// Whether `name` fits `[a-z][a-z0-9_-]*` and RP_IDENTIFIER_SIZE.
bool rp_is_identifier(const char *name);

/// `name`'s index in one of the descriptor's lists of named things, in any letter case, or -1.
#define RP_FIND_NAME(list, name) \
    rp_find_name((list).items, (list).count, sizeof *(list).items, name)
int rp_find_name(const void *items, int count, size_t item_size, const char *name);

uint32_t rp_game_tick_rate(const rp_game *game);
int rp_game_asset_count(const rp_game *game);

typedef struct rp_range {
    int32_t min, max;
} rp_range;

static inline bool rp_range_holds(rp_range range, int64_t value) {
    return range.min <= value && value <= range.max;
}

rp_range rp_mode_seats(const rp_game *game, int mode);
rp_range rp_option_range(const rp_option *option);

/// Whether the mode of this name offers `option`. Where it does not, menus and results leave the
/// option out, and a match option must have its preset.
bool rp_option_applies(const rp_option *option, const char *mode);

/// Sets `values` to the options' presets.
void rp_options_preset(const rp_option *options, int count, int32_t *values);
bool rp_options_validate(const rp_option *options, int count, const int32_t *values,
                         rp_error *error);

/// Whether an axis or a pointer can have `value`, or a button (0 or 1) can.
bool rp_control_allows(const rp_control *control, int64_t value);

/// Any value that the control can have.
int32_t rp_control_random(const rp_control *control, rp_random *random);

/// A button as 0 or 1, or an axis's or pointer's entry in `values`.
int32_t rp_control_get(const rp_game *game, const rp_input *input, int control);
void rp_control_set(const rp_game *game, rp_input *input, int control, int32_t value);
