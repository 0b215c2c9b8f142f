// The codec of a match's log: its input changes and typed records. docs/replay-format.md has the
// bytes. Decoding needs no game code.
#pragma once

#include "core/wire.h"

#include <reprise/game.h>

enum {
    RP_MAX_NAME_LENGTH = 24, ///< In characters.
    RP_NAME_SIZE = RP_MAX_NAME_LENGTH * 4 + 1,
};

typedef struct rp_player {
    char name[RP_NAME_SIZE]; ///< Empty for a seat that nobody has taken.
    bool bot;
    int32_t options[RP_MAX_SEAT_OPTIONS];
    uint32_t spare[4];
} rp_player;

void rp_wire_player(rp_wire *wire, rp_player *player);

typedef enum rp_status {
    RP_STATUS_LIVE,        ///< No end record yet.
    RP_STATUS_FINISHED,    ///< The game ended it.
    RP_STATUS_ABANDONED,   ///< Everyone left.
    RP_STATUS_INTERRUPTED, ///< The server lost it.
} rp_status;

/// "live", "finished", "abandoned" or "interrupted".
const char *rp_status_name(rp_status status);

/// What the codec must know of a match.
typedef struct rp_layout {
    int seat_count, control_count;
    uint32_t valued_controls; ///< Bit n: control n is an axis or a pointer.
} rp_layout;

rp_layout rp_layout_of(const rp_game *game, int seat_count);

/// One control of one seat changes, before the update of `tick`.
typedef struct rp_change {
    uint32_t tick;
    uint8_t seat, control;
    int32_t delta; ///< Added to an axis or a pointer. A button just toggles.
} rp_change;

typedef enum rp_departure_reason {
    RP_DEPARTURE_NONE, ///< They are there, or the log does not say.
    RP_DEPARTURE_AWAY, ///< They may come back.
    RP_DEPARTURE_QUIT,
    RP_DEPARTURE_REMOVED,
} rp_departure_reason;

/// Why a player is absent.
typedef struct rp_departure {
    rp_departure_reason reason;
    bool finished; ///< They had nothing left to play: their controls no longer did anything.
} rp_departure;

static inline bool rp_departure_is_final(rp_departure departure) {
    return departure.reason >= RP_DEPARTURE_QUIT;
}

void rp_wire_departure(rp_wire *wire, rp_departure *departure);

typedef enum rp_record_type {
    RP_RECORD_CHANGE,
    RP_RECORD_JOIN,      ///< A player takes an empty seat, or is back in theirs.
    RP_RECORD_ABSENCE,   ///< A player is gone, and their controls rest.
    RP_RECORD_HASH,      ///< The low 32 bits of the state's hash, before the update of `tick`.
    RP_RECORD_DEPARTURE, ///< Says more of an absence, in place of what was said before.
    RP_RECORD_NEWCOMER,  ///< A seat that was left for good is someone else's. Their join follows.
    RP_RECORD_TAKEOVER,  ///< From here the replay is derived, and someone else plays the seat.
    RP_RECORD_END,
    RP_RECORD_SKIPPED, ///< Of a later format, and marked there as safe to ignore.
} rp_record_type;

typedef struct rp_record {
    rp_record_type type;
    uint32_t tick;
    int seat;         ///< All but hash and end.
    int control;      ///< Change.
    int32_t delta;    ///< Change.
    rp_player player; ///< Join; takeover, without options; newcomer, only the name.
    rp_departure departure;
    uint64_t hash;     ///< Hash; end, where it is all 64 bits, or 0 if interrupted.
    rp_status status;  ///< End.
    uint64_t checksum; ///< End, when read: of every byte of the file before it.
} rp_record;

/// A place in a log, between two records.
typedef struct rp_log_cursor {
    size_t offset;
    uint32_t tick; ///< Of the record before it.
} rp_log_cursor;

/// Appends `record`, whose tick must not be before `*last_tick`, and moves that up to it.
/// An end record's checksum covers what `log` holds, so that must be the whole file.
void rp_log_write(rp_buffer *log, const rp_layout *layout, uint32_t *last_tick,
                  const rp_record *record);
void rp_log_write_change(rp_buffer *log, const rp_layout *layout, uint32_t *last_tick,
                         rp_change change);

/// Reads the record at `cursor`, and moves past it only if it is whole and valid.
rp_wire_status rp_log_read(rp_bytes log, const rp_layout *layout, rp_log_cursor *cursor,
                           rp_record *record);

static inline rp_change rp_record_change(const rp_record *record) {
    return (rp_change){record->tick, (uint8_t)record->seat, (uint8_t)record->control,
                       record->delta};
}

static inline bool rp_record_has_name(const rp_record *record) {
    return record->type == RP_RECORD_JOIN || record->type == RP_RECORD_NEWCOMER ||
           record->type == RP_RECORD_TAKEOVER;
}

/// Whether it says who is in a seat, or why nobody is.
static inline bool rp_record_is_attendance(const rp_record *record) {
    return rp_record_has_name(record) || record->type == RP_RECORD_ABSENCE ||
           record->type == RP_RECORD_DEPARTURE;
}
