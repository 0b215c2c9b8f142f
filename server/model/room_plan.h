// What POST /api/rooms settles about a room beyond its settings, and how its series stands.
#pragma once

#include "core/wire.h"
#include "net/room.h"
#include "net/secure.h"

enum { RP_MAX_IDLE_SECONDS = 30 * 24 * 3600 };

typedef enum rp_reserved_by {
    RP_FOR_NOBODY,
    RP_BY_NAME,
    RP_BY_SUBJECT,
    /// By subject for one who has a ticket, since they may have chosen any name; or else by name.
    RP_BY_EITHER,
} rp_reserved_by;

/// Someone who has a place in a room.
typedef struct rp_entrant {
    rp_reserved_by by;
    char name[RP_NAME_SIZE];  ///< Of a subject, it is empty until it is known.
    uint8_t key[RP_KEY_SIZE]; ///< rp_subject_key()
    bool has_come;            ///< `name` is the one that they play under.
    int wins;
    bool won_last;
    int32_t team;
} rp_entrant;

typedef struct rp_room_plan {
    char event[RP_EVENT_SIZE];
    int best_of;          ///< Or 0.
    int idle_seconds;     ///< For how long the room may be empty.
    rp_entrant organiser; ///< Who may lead it. Nobody else does.
    rp_buffer entrants;   ///< Of rp_entrant. If there are any, nobody else may sit.

    int played;
    char last_match[RP_MATCH_ID_SIZE]; ///< That was counted.
    bool series_over, closed;
    uint64_t empty_since; ///< In seconds since 1970, or 0.
} rp_room_plan;

void rp_wire_room_plan(rp_wire *wire, rp_room_plan *plan);

/// All that a host needs to open a room. Free its plan's entrants.
typedef struct rp_new_room {
    char code[RP_ROOM_CODE_SIZE], caster[RP_CASTER_SIZE];
    rp_room_settings settings;
    rp_room_plan plan;
} rp_new_room;

void rp_wire_new_room(rp_wire *wire, rp_new_room *room);

static inline int rp_entrant_count(const rp_room_plan *plan) {
    return plan ? RP_LENGTH(rp_entrant, &plan->entrants) : 0;
}

static inline rp_entrant *rp_entrant_at(const rp_room_plan *plan, int index) {
    return &RP_ITEMS(rp_entrant, &plan->entrants)[index];
}
