#include "check/test_match.h"

#include "check/wrapper.h"
#include "core/bot.h"
#include "core/descriptor.h"

#include <assert.h>
#include <reprise/random.h>
#include <stdio.h>
#include <string.h>

// On each tick these happen to a random player once in so many times.
enum { CONTROL_CHANGES = 8, LEAVES = 600, RETURNS = 60 };

static void pick_options(const rp_option *options, int count, const char *mode, int32_t *values,
                         rp_random *random) {
    for (int i = 0; i < count; i++) {
        if (!rp_option_applies(&options[i], mode)) continue;
        rp_range range = rp_option_range(&options[i]);
        values[i] = rp_random_between(random, range.min, range.max);
    }
}

static void play_at_random(rp_recording *recording, int seat, const rp_player *player,
                           rp_random *random) {
    const rp_game *game = recording->match.game;
    rp_input input = recording->match.inputs[seat];
    if (!input.present) {
        if (!rp_random_below(random, RETURNS)) rp_recording_join(recording, seat, player);
        return;
    }
    for (int control = 0; control < game->controls.count; control++) {
        if (rp_random_below(random, CONTROL_CHANGES)) continue;
        rp_control_set(game, &input, control,
                       rp_control_random(&game->controls.items[control], random));
    }
    rp_recording_set_input(recording, seat, &input);
    if (!rp_random_below(random, LEAVES)) rp_recording_absence(recording, seat);
}

static rp_header make_header(const rp_game *game, const rp_test_match *plan, rp_random *random) {
    rp_header header;
    rp_header_init(&header, game, &plan->rules);
    for (int seat = 0; seat < plan->rules.seat_count; seat++) {
        char name[RP_NAME_SIZE];
        snprintf(name, sizeof name, "Player %d", seat + 1);
        rp_player *player = &header.players[seat];
        *player = rp_player_preset(game, name, true);
        if (!plan->random_players) continue;
        pick_options(game->seat_options.items, game->seat_options.count, header.rules.mode,
                     player->options, random);
    }
    if (plan->random_players) {
        pick_options(game->match_options.items, game->match_options.count, header.rules.mode,
                     header.rules.options, random);
    }
    return header;
}

bool rp_test_match_record(rp_checker *checker, const void *argument, rp_error *failure) {
    const rp_test_match *plan = argument;
    const rp_game *game = rp_wrap_game(checker->module.game, (rp_wrapper_config){.guarded = true});
    rp_random random = {plan->rules.seed};
    rp_header full = make_header(game, plan, &random), header = full;
    int seat_count = header.rules.seat_count;
    if (plan->random_players && game->drop_in && seat_count > 1) {
        header.players[seat_count - 1] = (rp_player){0};
    }
    rp_recording recording;
    if (!rp_recording_start(&recording, game, &header, failure)) return false;

    rp_bot bots[RP_MAX_SEATS] = {0};
    const rp_match *match = &recording.match;
    while (recording.status == RP_STATUS_LIVE && match->tick < plan->max_ticks &&
           recording.file.size < RP_SHARED_CAPACITY / 2) {
        rp_checker_note_call(checker, "bot", match->tick);
        for (int seat = 0; seat < seat_count; seat++) {
            if (plan->random_players) {
                play_at_random(&recording, seat, &full.players[seat], &random);
            } else {
                rp_input input = rp_bot_play(&bots[seat], match, seat);
                rp_recording_set_input(&recording, seat, &input);
            }
        }
        rp_checker_note_call(checker, "update", match->tick);
        rp_recording_step(&recording);
    }
    rp_recording_abandon(&recording);
    assert(recording.file.size <= sizeof checker->shared->replay);
    memcpy(checker->shared->replay, recording.file.data, recording.file.size);
    checker->shared->replay_size = recording.file.size;
    for (int seat = 0; seat < seat_count; seat++) rp_bot_free(&bots[seat]);
    rp_recording_free(&recording);
    return true;
}
