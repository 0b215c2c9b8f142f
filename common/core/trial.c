#include "core/trial.h"

#include "core/changes.h"
#include "core/descriptor.h"

static void press_at_random(rp_match *match, int seat, rp_random *random) {
    const rp_game *game = match->game;
    rp_input current = match->inputs[seat], wanted = current;
    for (int i = 0; i < game->controls.count; i++) {
        rp_control_set(game, &wanted, i, rp_control_random(&game->controls.items[i], random));
    }
    rp_change changes[RP_MAX_CONTROLS];
    int count = rp_changes_toward(game, &current, &wanted, seat, changes);
    for (int i = 0; i < count; i++) rp_match_change(match, changes[i]);
}

bool rp_trial_seat_matters(const rp_match *match, int seat, uint32_t ticks) {
    rp_match idle = {0}, busy = {0};
    rp_match_copy(&idle, match);
    rp_match_apply(
        &idle, &(rp_record){.type = RP_RECORD_JOIN, .seat = seat, .player = idle.players[seat]});
    rp_match_copy(&busy, &idle);
    rp_random random = {match->tick};
    bool matters = false;
    for (uint32_t played = 1; played <= ticks && !matters && !idle.over; played++) {
        press_at_random(&busy, seat, &random);
        rp_match_try_step(&idle);
        rp_match_try_step(&busy);
        // A state can be large, so the two are compared ever more seldom.
        bool compares = (played & (played - 1)) == 0 || played == ticks || idle.over;
        matters = idle.faulted || busy.faulted || idle.over != busy.over ||
                  (compares && rp_match_hash(&idle) != rp_match_hash(&busy));
    }
    rp_match_free(&idle);
    rp_match_free(&busy);
    return matters;
}

bool rp_trial_ends(const rp_match *match, uint32_t ticks) {
    rp_match copy = {0};
    rp_match_copy(&copy, match);
    for (uint32_t played = 0; played < ticks && !copy.over; played++) rp_match_try_step(&copy);
    const bool ends = copy.over && !copy.faulted;
    rp_match_free(&copy);
    return ends;
}
