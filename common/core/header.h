// The start of a replay file: everything that a match begins from.
#pragma once

#include "core/error.h"
#include "core/log.h"

enum {
    RP_FORMAT_VERSION = 2,   ///< Adds `build`. A flat-struct game's replay is still written as 1.
    RP_MATCH_ID_LENGTH = 13, ///< Of a-z and 0-9.
    RP_MATCH_ID_SIZE = RP_MATCH_ID_LENGTH + 1,
    RP_ORIGIN_SIZE = 200,
    RP_MAX_MATCH_HOURS = 24,
};

/// What is played, as opposed to who plays it.
typedef struct rp_rules {
    char game[RP_IDENTIFIER_SIZE];
    uint32_t version;
    char mode[RP_IDENTIFIER_SIZE];
    int32_t options[RP_MAX_MATCH_OPTIONS];
    int seat_count;
    uint64_t seed;
    uint64_t spare[4];
} rp_rules;

/// A mode with its preset options, its fewest seats and seed 0.
rp_rules rp_rules_preset(const rp_game *game, int mode);
bool rp_rules_validate(const rp_rules *rules, const rp_game *game, rp_error *error);
void rp_wire_rules(rp_wire *wire, rp_rules *rules);

/// A player with the game's preset seat options.
rp_player rp_player_preset(const rp_game *game, const char *name, bool bot);
bool rp_player_validate(const rp_player *player, const rp_game *game, rp_error *error);

typedef struct rp_header {
    rp_rules rules;
    uint32_t tick_rate;
    rp_layout layout;
    uint64_t build;              ///< The hash of the sandboxed rules that it began on, or 0.
    uint64_t started_at;         ///< Seconds since 1970, UTC.
    char id[RP_MATCH_ID_SIZE];   ///< Empty unless a server recorded it.
    char origin[RP_ORIGIN_SIZE]; ///< That server's public URL, if it has one.
    rp_player players[RP_MAX_SEATS];
    uint64_t spare[16];
} rp_header;

/// Begins a header whose seats are all empty.
void rp_header_init(rp_header *header, const rp_game *game, const rp_rules *rules);

/// Whether `game` can play this match.
bool rp_header_validate(const rp_header *header, const rp_game *game, rp_error *error);

/// The tick that no match goes past.
uint32_t rp_tick_limit(uint32_t tick_rate);

void rp_header_write(rp_buffer *file, const rp_header *header);

/// Reads the header at the start of `file`, and sets `*size` to where the log begins.
/// Anything but RP_WIRE_OK comes with an error.
rp_wire_status rp_header_read(rp_bytes file, rp_header *header, size_t *size, rp_error *error);

/// Whether `text` has the form of a match's id.
bool rp_is_match_id(const char *text);
