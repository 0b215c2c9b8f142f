// Short texts, by value, and how figures are written in them.
#pragma once

#include "core/header.h"
#include "ui/action.h"

typedef struct rp_text {
    char text[RP_TEXT_SIZE];
} rp_text;

/// What does not fit is left out, in whole characters.
__attribute__((format(printf, 1, 2))) rp_text rp_text_of(const char *format, ...);

/// Where the UTF-8 character that has the byte at `offset` begins.
int rp_character_start(const char *text, int offset);

/// Types or erases at the end of `draft`. A pad picks the last character with up and down, adds one
/// with right and erases with left. Returns whether the action was any of these.
bool rp_text_edit(rp_text *draft, const rp_ui_action *action);

/// "move_x" as "Move x".
rp_text rp_title_text(const char *identifier);

/// "1:05", or "1:02:05".
rp_text rp_duration_text(uint32_t ticks, uint32_t tick_rate);

/// A value of one of the game's columns: a number, or a time to the hundredth of a second.
rp_text rp_column_text(const rp_game *game, int column, int32_t value);

/// The column that a mode is ranked by, or -1 for the score.
int rp_ranking_column(const rp_game *game, int mode);

/// "1st", "2nd" and so on.
rp_text rp_place_text(int place);

/// In local time, to the minute.
rp_text rp_date_text(uint64_t seconds_since_1970);

/// The name of the choice, or the number.
rp_text rp_option_text(const rp_option *option, int32_t value);

/// The game's title and, if it has several modes, the mode's. `game` is NULL if it is not
/// installed, and their names then stand in.
rp_text rp_game_text(const rp_game *game, const char *game_name, const char *mode_name);
