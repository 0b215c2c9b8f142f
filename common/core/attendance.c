#include "core/attendance.h"

#include "core/descriptor.h"
#include "core/match.h"

enum {
    ACTIVE_SECONDS = 5,   ///< After each change of input.
    OUTAGE_SECONDS = 3,   ///< One who is away no longer than this at the end has not left.
    TOGETHER_SECONDS = 1, ///< Those who leave within this of each other leave together.
    FINALE_SECONDS = 5,   ///< One who misses no more of the end keeps the team's result.
};

static uint32_t ticks_in(const rp_match *match, uint32_t seconds) {
    return seconds * rp_game_tick_rate(match->game);
}

static bool is_taken(const rp_match *match, int seat) {
    return match->players[seat].name[0];
}

static uint32_t ticks_away(const rp_match *match, int seat) {
    return match->inputs[seat].present ? 0 : match->tick - match->attendance[seat].since;
}

/// One who had finished missed nothing by going.
static uint32_t ticks_present(const rp_match *match, int seat) {
    const rp_attendance *self = &match->attendance[seat];
    bool counting = match->inputs[seat].present || self->departure.finished;
    return self->present + (counting ? match->tick - self->since : 0);
}

static uint32_t ticks_active(const rp_match *match, int seat) {
    const rp_attendance *self = &match->attendance[seat];
    return self->active - (self->active_until > match->tick ? self->active_until - match->tick : 0);
}

void rp_attendance_join(rp_match *match, int seat) {
    rp_attendance *self = &match->attendance[seat];
    self->since = match->tick;
    self->departure = (rp_departure){0};
    self->bot |= match->players[seat].bot;
    self->first_bot |= self->bot && match->tick == 0;
}

void rp_attendance_change(rp_match *match, int seat) {
    rp_attendance *self = &match->attendance[seat];
    const uint32_t span = ticks_in(match, ACTIVE_SECONDS);
    self->active = ticks_active(match, seat) + span;
    self->active_until = match->tick + span;
}

void rp_attendance_absence(rp_match *match, int seat) {
    rp_attendance *self = &match->attendance[seat];
    if (!match->inputs[seat].present) return;
    self->present = ticks_present(match, seat);
    self->active = ticks_active(match, seat);
    self->since = self->active_until = match->tick;
}

bool rp_attendance_apply(rp_match *match, const rp_record *record) {
    const int seat = record->seat;
    rp_attendance *self = &match->attendance[seat];
    if (!is_taken(match, seat) || match->inputs[seat].present) return false;
    if (record->type == RP_RECORD_DEPARTURE) {
        self->departure = record->departure;
        return true;
    }
    if (!rp_departure_is_final(self->departure)) return false;
    rp_report report;
    rp_match_report(match, &report);
    uint32_t scored = (uint32_t)self->inherited_score + (uint32_t)report.seats[seat].score;
    *self = (rp_attendance){.since = match->tick,
                            .took_over_at = match->tick,
                            .inherited_score = (int32_t)scored,
                            .newcomer = true,
                            .after_bot = self->after_bot || self->bot,
                            .first_bot = self->first_bot};
    rp_copy_text(match->players[seat].name, RP_NAME_SIZE, record->player.name);
    return true;
}

void rp_wire_attendance(rp_wire *wire, rp_attendance *attendance) {
    rp_wire_u32(wire, &attendance->active);
    rp_wire_u32(wire, &attendance->active_until);
    rp_wire_u32(wire, &attendance->present);
    rp_wire_u32(wire, &attendance->since);
    rp_wire_u32(wire, &attendance->took_over_at);
    rp_wire_i32(wire, &attendance->inherited_score);
    rp_wire_departure(wire, &attendance->departure);
    rp_wire_bool(wire, &attendance->newcomer);
    rp_wire_bool(wire, &attendance->bot);
    rp_wire_bool(wire, &attendance->after_bot);
    rp_wire_bool(wire, &attendance->first_bot);
}

// Places.

bool rp_seat_left(const rp_match *match, int seat) {
    const rp_departure departure = match->attendance[seat].departure;
    if (departure.reason == RP_DEPARTURE_REMOVED) return true;
    if (departure.finished || departure.reason == RP_DEPARTURE_NONE) return false;
    return departure.reason == RP_DEPARTURE_QUIT ||
           (match->over && ticks_away(match, seat) > ticks_in(match, OUTAGE_SECONDS));
}

/// Each places above all of the next, whatever they scored.
typedef enum tier { STAYED, TOOK_OVER, LEFT_LAST, LEFT } tier;

/// `deserted_for` is how long ago the last player went, or UINT32_MAX if one is still there.
static tier tier_of(const rp_match *match, int seat, rp_standing standing, uint32_t deserted_for) {
    // A place that the game gave is the seat's, and a newcomer's share of it cannot be told.
    if (!rp_seat_left(match, seat)) {
        return match->attendance[seat].newcomer && standing.place ? TOOK_OVER : STAYED;
    }
    // Whoever is left without an opponent need not play on alone to win.
    bool was_last = deserted_for != UINT32_MAX &&
                    ticks_away(match, seat) - deserted_for <= ticks_in(match, TOGETHER_SECONDS);
    bool was_removed = match->attendance[seat].departure.reason == RP_DEPARTURE_REMOVED;
    return was_last && !was_removed ? LEFT_LAST : LEFT;
}

static uint32_t ticks_deserted(const rp_match *match) {
    uint32_t least = UINT32_MAX;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (match->inputs[seat].present) return UINT32_MAX;
        if (is_taken(match, seat)) least = (uint32_t)rp_min(least, ticks_away(match, seat));
    }
    return least;
}

static int32_t place_by_score(const rp_match *match, const rp_standing *standings, int seat) {
    int32_t place = 1;
    for (int rival = 0; rival < match->layout.seat_count; rival++) {
        place += is_taken(match, rival) && standings[rival].score > standings[seat].score;
    }
    return place;
}

void rp_attendance_place(const rp_match *match, rp_standing *standings) {
    const int count = match->layout.seat_count;
    const uint32_t deserted_for = ticks_deserted(match);
    tier tiers[RP_MAX_SEATS];
    bool all_stayed = true;
    for (int seat = 0; seat < count; seat++) {
        rp_standing *standing = &standings[seat];
        if (!is_taken(match, seat)) *standing = (rp_standing){0};
        standing->score = (int32_t)((uint32_t)standing->score -
                                    (uint32_t)match->attendance[seat].inherited_score);
        tiers[seat] = tier_of(match, seat, *standing, deserted_for);
        all_stayed &= tiers[seat] == STAYED;
    }
    int32_t places[RP_MAX_SEATS];
    for (int seat = 0; seat < count; seat++) {
        rp_standing *standing = &standings[seat];
        if (is_taken(match, seat) && !standing->place) {
            standing->place = place_by_score(match, standings, seat);
        }
        places[seat] = standing->place;
    }
    for (int seat = 0; seat < count && !all_stayed; seat++) {
        if (!is_taken(match, seat)) continue;
        standings[seat].place = 1;
        for (int rival = 0; rival < count; rival++) {
            bool ahead = tiers[rival] == tiers[seat] ? places[rival] < places[seat]
                                                     : tiers[rival] < tiers[seat];
            standings[seat].place += is_taken(match, rival) && ahead;
        }
    }
}

// Ranks.

/// Bots that the match began with were chosen. One that drops in may be a stranger's, so it spoils
/// the match only by scoring as much as the people do.
static bool bots_carried(const rp_match *match, const rp_standing *standings, bool low_scores_win) {
    int64_t people_lead = 0;
    bool bots_played = false;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        const rp_attendance *self = &match->attendance[seat];
        if (self->first_bot) return true;
        bots_played |= self->after_bot || (self->bot && self->active);
        people_lead += self->bot ? -(int64_t)standings[seat].score : standings[seat].score;
        people_lead += self->after_bot ? -(int64_t)self->inherited_score : self->inherited_score;
    }
    return bots_played && (people_lead <= 0 || low_scores_win);
}

static bool is_person(const rp_match *match, int seat) {
    return is_taken(match, seat) && !match->attendance[seat].bot;
}

void rp_seats_ranked(const rp_match *match, const rp_standing *standings,
                     bool ranked[RP_MAX_SEATS]) {
    const int count = match->layout.seat_count;
    const rp_mode *mode = &match->game->modes.items[match->mode];
    const bool carried = bots_carried(match, standings, mode->lowest_wins && !mode->ranked_by);
    uint32_t most_active = 0;
    bool someone_stayed = false;
    for (int seat = 0; seat < count; seat++) {
        if (!is_person(match, seat)) continue;
        most_active = (uint32_t)rp_max(most_active, ticks_active(match, seat));
        someone_stayed |= !rp_seat_left(match, seat);
    }
    for (int seat = 0; seat < count; seat++) {
        const rp_attendance *self = &match->attendance[seat];
        const bool left = rp_seat_left(match, seat);
        ranked[seat] = is_person(match, seat) && !carried && !match->takeover.derived &&
                       self->active && self->departure.reason != RP_DEPARTURE_REMOVED;
        if (mode->ranked_by) {
            // The figure is the whole team's, so each must have had a real part in it.
            bool saw_it_through = !left || (someone_stayed && ticks_away(match, seat) <=
                                                                  ticks_in(match, FINALE_SECONDS));
            ranked[seat] &= ticks_present(match, seat) >= match->tick / 2 &&
                            ticks_active(match, seat) >= most_active / 4 &&
                            (saw_it_through || !mode->lowest_wins);
        } else if (mode->lowest_wins) {
            // Playing only a part of the match would be a way to win.
            ranked[seat] &= !left && !self->newcomer;
        }
    }
}
