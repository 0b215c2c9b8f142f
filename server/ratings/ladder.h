// The ratings of one game and mode, in memory.
//
// Outcomes are applied in the order of their ends, and then of their ids, whatever order they come
// in. Each keeps its players' skills from before it. So one that comes late, or is voided, costs
// only taking back and applying again those that follow it.
#pragma once

#include "model/outcome.h"
#include "ratings/skill.h"

typedef struct rp_ladder_player {
    rp_skill skill;
    int match_count;
    int last_match;   ///< An index into the ladder's matches, if they have any.
    bool has_changed; ///< Since the ladder was last settled.
    rp_player_id id;
    char name[RP_NAME_SIZE]; ///< As they played under it at `named_at`, the latest that is known.
    int64_t named_at;
} rp_ladder_player;

/// A place in the order of the players: by cost, and then by id.
typedef struct rp_ladder_entry {
    int64_t cost; ///< The rating in millionths, negated.
    rp_player_id id;
    int player;
} rp_ladder_entry;

typedef struct rp_ladder {
    rp_ladder_name name;
    rp_buffer players; ///< Of rp_ladder_player.
    json_t *indexes;   ///< Of the players, by id.
    rp_buffer matches, seats;
    int applied_count; ///< The first of the matches. They are in order.
    rp_buffer order;   ///< Of rp_ladder_entry, the best first: those who have a match.
    rp_buffer changed; ///< Of int: players.
} rp_ladder;

rp_ladder *rp_ladder_create(rp_ladder_name name);
void rp_ladder_destroy(rp_ladder *ladder);

// After these, call rp_ladder_settle() before reading.

void rp_ladder_add(rp_ladder *ladder, const rp_outcome *outcome);
/// Does nothing if the ladder has no such match.
void rp_ladder_void(rp_ladder *ladder, const char *match_id);

void rp_ladder_settle(rp_ladder *ladder);

/// NULL unless they have a match. Safe on a NULL ladder.
const rp_ladder_player *rp_ladder_find(const rp_ladder *ladder, rp_player_id id);

rp_ladder_entry rp_ladder_entry_of(const rp_ladder_player *player);

/// How many entries come before this one, which need not be on the ladder.
int rp_ladder_position(const rp_ladder *ladder, rp_ladder_entry entry);

/// NULL past the end.
const rp_ladder_player *rp_ladder_at(const rp_ladder *ladder, int position);

/// One of a player's matches.
typedef struct rp_ladder_step {
    const char *match_id;
    int64_t ended_at;
    rp_skill before;
    int previous_match; ///< If it was not their first.
} rp_ladder_step;

/// `match` is the player's `last_match`, or a step's `previous_match`.
rp_ladder_step rp_ladder_step_of(const rp_ladder *ladder, const rp_ladder_player *player,
                                 int match);
