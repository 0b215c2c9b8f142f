// A game's bot in one seat.
#pragma once

#include "core/match.h"

/// Zeroed, it is ready to play.
typedef struct rp_bot {
    void *memory;
} rp_bot;

/// What the bot does on the match's next tick. A game without a bot gives an input at rest.
rp_input rp_bot_play(rp_bot *bot, const rp_match *match, int seat);

/// Leaves it ready for another match.
void rp_bot_free(rp_bot *bot);
