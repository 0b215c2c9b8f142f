// A best-of series. It has at most that many matches, and ends once its leaders cannot be caught.
#include "host/state.h"

#include <string.h>

void rp_series_begin_match(rp_room *room) {
    rp_room_plan *plan = room->plan;
    if (!plan->best_of || rp_entrant_count(plan)) return;
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (!rp_seat_is_taken(seat) || rp_plan_entrant_named(plan, seat->player.name)) continue;
        rp_entrant entrant = {RP_BY_NAME, .has_come = true};
        memcpy(entrant.name, seat->player.name, sizeof entrant.name);
        rp_buffer_append(&plan->entrants, &entrant, sizeof entrant);
    }
    room->quorum = rp_entrant_count(plan);
}

/// The log keeps the name that a player began with.
static rp_entrant *entrant_of(const rp_room *room, const rp_result *result) {
    const rp_seat *seat = &room->seats[result->seat];
    return rp_plan_entrant_named(room->plan,
                                 (rp_seat_is_taken(seat) ? &seat->player : &result->player)->name);
}

/// The room can reach the disk just before its match's end does. A crash then has the match end a
/// second time, so the first count is taken back.
static void forget_last_match(rp_room_plan *plan, bool uncount) {
    plan->played -= uncount;
    for (int i = 0; i < rp_entrant_count(plan); i++) {
        rp_entrant *entrant = rp_entrant_at(plan, i);
        entrant->wins -= uncount && entrant->won_last;
        entrant->won_last = false;
    }
    plan->last_match[0] = '\0';
}

/// One that everyone wins is a draw. One that nobody saw through is played again.
static void count_match(rp_room *room, const rp_results *results) {
    rp_room_plan *plan = room->plan;
    int winners = 0;
    for (const rp_result *result = results->players;
         result < results->players + results->player_count; result++) {
        rp_entrant *entrant = entrant_of(room, result);
        if (!entrant) continue;
        entrant->team = result->standing.team;
        const bool won = result->standing.place == 1 && !result->left;
        winners += won && !entrant->won_last;
        entrant->won_last |= won;
    }
    const rp_status status = room->hosted->recording.status;
    if (status == RP_STATUS_INTERRUPTED || (status == RP_STATUS_ABANDONED && !winners)) return;
    for (int i = 0; i < rp_entrant_count(plan); i++) {
        rp_entrant *entrant = rp_entrant_at(plan, i);
        entrant->won_last &= winners < rp_entrant_count(plan);
        entrant->wins += entrant->won_last;
    }
    plan->played++;
    memcpy(plan->last_match, room->hosted->id, sizeof plan->last_match);
}

/// The wins of the player or team that cannot be caught, or 0 if there is none.
static int winning_score(const rp_room_plan *plan) {
    const rp_entrant *leader = rp_entrant_at(plan, 0);
    bool has_teams = false;
    for (int i = 1; i < rp_entrant_count(plan); i++) {
        const rp_entrant *entrant = rp_entrant_at(plan, i);
        has_teams |= entrant->team != leader->team;
        if (entrant->wins > leader->wins) leader = entrant;
    }
    for (int i = 0; i < rp_entrant_count(plan); i++) {
        const rp_entrant *other = rp_entrant_at(plan, i);
        const bool is_rival = other != leader && !(has_teams && other->team == leader->team);
        if (is_rival && other->wins + plan->best_of - plan->played >= leader->wins) return 0;
    }
    return leader->wins;
}

rp_series_score *rp_series_end_match(rp_host *host, rp_room *room, const rp_results *results) {
    rp_room_plan *plan = room->plan;
    if (!rp_entrant_count(plan) || !plan->best_of) return NULL;
    forget_last_match(plan, strcmp(plan->last_match, room->hosted->id) == 0);
    count_match(room, results);
    const int winning = winning_score(plan);
    plan->series_over = winning || plan->played == plan->best_of;
    room->changed = true;
    rp_room_store(host, room);

    rp_series_score *score = RP_NEW(rp_series_score);
    score->over = plan->series_over;
    for (const rp_result *result = results->players;
         result < results->players + results->player_count; result++) {
        const rp_entrant *entrant = entrant_of(room, result);
        score->seats[result->seat].wins = entrant ? (uint8_t)entrant->wins : 0;
        score->seats[result->seat].won = winning && entrant && entrant->wins == winning;
    }
    return score;
}
