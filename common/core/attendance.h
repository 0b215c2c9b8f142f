// Who was there for how much of a match, and what that makes of its results: who left, in what
// order the players place, and whose result counts. It all follows from the log, a record at a
// time, and is part of the match, so every copy, snapshot and re-run gives the same answer.
#pragma once

#include "core/log.h"

typedef struct rp_match rp_match;

/// Of one seat. Times are in ticks.
typedef struct rp_attendance {
    uint32_t active, active_until; ///< A change makes the few seconds after it active.
    uint32_t present;              ///< Before `since`.
    uint32_t since;                ///< When the player last came or went.
    uint32_t took_over_at;         ///< Of a newcomer.
    int32_t inherited_score;       ///< What the seat had scored when a newcomer took it.
    rp_departure departure;
    bool newcomer;  ///< The seat was someone else's.
    bool bot;       ///< This player has been a bot at some time.
    bool after_bot; ///< An earlier player of the seat was one.
    bool first_bot; ///< The match began with a bot here.
} rp_attendance;

// rp_match calls these.

void rp_attendance_join(rp_match *match, int seat);
void rp_attendance_change(rp_match *match, int seat);
void rp_attendance_absence(rp_match *match, int seat);
/// A departure or a newcomer. Returns false, changing nothing, if it is impossible.
bool rp_attendance_apply(rp_match *match, const rp_record *record);
/// Turns the game's own standings into fair ones.
void rp_attendance_place(const rp_match *match, rp_standing *standings);
void rp_wire_attendance(rp_wire *wire, rp_attendance *attendance);

/// Whether the seat's player quit with something left to play, was removed, or was away when the
/// match ended.
bool rp_seat_left(const rp_match *match, int seat);

/// Says, by seat, whose result would count if the match ended now. `standings` are those of
/// rp_match_report().
void rp_seats_ranked(const rp_match *match, const rp_standing *standings,
                     bool ranked[RP_MAX_SEATS]);
