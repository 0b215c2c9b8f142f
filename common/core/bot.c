#include "core/bot.h"

rp_input rp_bot_play(rp_bot *bot, const rp_match *match, int seat) {
    rp_input input = {0};
    if (!bot->memory) bot->memory = rp_allocate(1, match->game->bot_memory_size);
    rp_match_bot(match, seat, bot->memory, &input);
    return input;
}

void rp_bot_free(rp_bot *bot) {
    free(bot->memory);
    bot->memory = NULL;
}
