#include "core/trial.h"

#include "core/changes.h"
#include "core/descriptor.h"

#include <string.h>

enum { MIN_PRESSING_TICKS = 8 };

/// Without `random`, lets go of everything.
static void press(rp_match *match, int seat, rp_random *random) {
    const rp_game *game = match->game;
    rp_input current = match->inputs[seat], wanted = {0};
    for (int i = 0; random && i < game->controls.count; i++) {
        rp_control_set(game, &wanted, i, rp_control_random(&game->controls.items[i], random));
    }
    rp_change changes[RP_MAX_CONTROLS];
    int count = rp_changes_toward(game, &current, &wanted, seat, changes);
    for (int i = 0; i < count; i++) rp_match_change(match, changes[i]);
}

/// A match that has ended may still hold the last presses, so then only its results tell.
static bool differ(const rp_match *one, const rp_match *other) {
    if (one->faulted || other->faulted || one->over != other->over) return true;
    if (!one->over) return rp_match_hash(one) != rp_match_hash(other);
    rp_report reports[2];
    rp_match_report(one, &reports[0]);
    rp_match_report(other, &reports[1]);
    return memcmp(reports[0].seats, reports[1].seats, sizeof reports[0].seats) != 0 ||
           memcmp(reports[0].columns, reports[1].columns, sizeof reports[0].columns) != 0;
}

bool rp_trial_seat_matters(const rp_match *match, int seat, int rounds) {
    rp_match idle = {0}, busy = {0};
    rp_match_copy(&idle, match);
    rp_match_apply(
        &idle, &(rp_record){.type = RP_RECORD_JOIN, .seat = seat, .player = idle.players[seat]});
    rp_match_copy(&busy, &idle);
    // Games keep held keys and early presses even of one who is out. A rest lets those pass.
    const int64_t pressing = rp_max(MIN_PRESSING_TICKS, rp_game_tick_rate(match->game) / 6);
    const int64_t resting = 2 * pressing;
    rp_random random = {match->tick};
    bool matters = false;
    for (int round = 0; round < rounds && !matters && !idle.over; round++) {
        for (int64_t tick = 0; tick < pressing + resting; tick++) {
            press(&busy, seat, tick < pressing ? &random : NULL);
            rp_match_try_step(&idle);
            rp_match_try_step(&busy);
        }
        matters = differ(&idle, &busy);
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
