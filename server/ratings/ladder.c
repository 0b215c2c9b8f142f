#include "ratings/ladder.h"

#include <math.h>

typedef struct rated_match {
    int64_t ended_at;
    int first_seat;
    uint8_t seat_count;
    char id[RP_MATCH_ID_SIZE];
} rated_match;

typedef struct rated_seat {
    rp_skill before;
    int player, previous_match;
    uint8_t side, place;
} rated_seat;

enum { REMOVED = -1 }; ///< An entry's player.

static rp_ladder_player *player_at(const rp_ladder *ladder, int index) {
    return &RP_ITEMS(rp_ladder_player, &ladder->players)[index];
}

static rated_match *match_at(const rp_ladder *ladder, int index) {
    return &RP_ITEMS(rated_match, &ladder->matches)[index];
}

static rated_seat *seats_of(const rp_ladder *ladder, const rated_match *match) {
    return &RP_ITEMS(rated_seat, &ladder->seats)[match->first_seat];
}

static int compare(int64_t first, int64_t second, const char *first_id, const char *second_id) {
    return first != second ? (first > second) - (first < second) : strcmp(first_id, second_id);
}

static int compare_matches(const void *first, const void *second) {
    const rated_match *a = first, *b = second;
    return compare(a->ended_at, b->ended_at, a->id, b->id);
}

static int compare_entries(const void *first, const void *second) {
    const rp_ladder_entry *a = first, *b = second;
    return compare(a->cost, b->cost, a->id.text, b->id.text);
}

rp_ladder *rp_ladder_create(rp_ladder_name name) {
    return rp_duplicate(&(rp_ladder){name, .indexes = json_object()}, sizeof(rp_ladder));
}

void rp_ladder_destroy(rp_ladder *ladder) {
    json_decref(ladder->indexes);
    rp_buffer_free(&ladder->players);
    rp_buffer_free(&ladder->matches);
    rp_buffer_free(&ladder->seats);
    rp_buffer_free(&ladder->order);
    rp_buffer_free(&ladder->changed);
    free(ladder);
}

// Reading.

const rp_ladder_player *rp_ladder_find(const rp_ladder *ladder, rp_player_id id) {
    const json_t *index = ladder ? json_object_get(ladder->indexes, id.text) : NULL;
    const rp_ladder_player *player =
        index ? player_at(ladder, (int)json_integer_value(index)) : NULL;
    return player && player->match_count ? player : NULL;
}

rp_ladder_entry rp_ladder_entry_of(const rp_ladder_player *player) {
    return (rp_ladder_entry){-llround(rp_skill_rating(player->skill) * 1e6), player->id};
}

int rp_ladder_position(const rp_ladder *ladder, rp_ladder_entry entry) {
    int low = 0, high = RP_LENGTH(rp_ladder_entry, &ladder->order);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (compare_entries(&RP_ITEMS(rp_ladder_entry, &ladder->order)[middle], &entry) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const rp_ladder_player *rp_ladder_at(const rp_ladder *ladder, int position) {
    if (position >= RP_LENGTH(rp_ladder_entry, &ladder->order)) return NULL;
    return player_at(ladder, RP_ITEMS(rp_ladder_entry, &ladder->order)[position].player);
}

rp_ladder_step rp_ladder_step_of(const rp_ladder *ladder, const rp_ladder_player *player,
                                 int match) {
    const rated_match *played = match_at(ladder, match);
    const rated_seat *seat = seats_of(ladder, played);
    while (player_at(ladder, seat->player) != player) seat++;
    return (rp_ladder_step){played->id, played->ended_at, seat->before, seat->previous_match};
}

// Changing.

static int enrol(rp_ladder *ladder, const rp_outcome_seat *seat, int64_t ended_at) {
    const json_t *known = json_object_get(ladder->indexes, seat->player.text);
    const int index =
        known ? (int)json_integer_value(known) : RP_LENGTH(rp_ladder_player, &ladder->players);
    if (!known) {
        const rp_ladder_player newcomer = {RP_FIRST_SKILL, .id = seat->player};
        rp_buffer_append(&ladder->players, &newcomer, sizeof newcomer);
        json_object_set_new_nocheck(ladder->indexes, seat->player.text, json_integer(index));
    }
    rp_ladder_player *player = player_at(ladder, index);
    if (ended_at >= player->named_at) {
        rp_copy_text(player->name, sizeof player->name, seat->name);
        player->named_at = ended_at;
    }
    return index;
}

void rp_ladder_add(rp_ladder *ladder, const rp_outcome *outcome) {
    rated_match match = {outcome->ended_at, RP_LENGTH(rated_seat, &ladder->seats),
                         (uint8_t)outcome->seat_count};
    rp_copy_text(match.id, sizeof match.id, outcome->match);
    rp_buffer_append(&ladder->matches, &match, sizeof match);
    for (int i = 0; i < outcome->seat_count; i++) {
        const rp_outcome_seat *given = &outcome->seats[i];
        const rated_seat seat = {.player = enrol(ladder, given, outcome->ended_at),
                                 .side = (uint8_t)given->side,
                                 .place = (uint8_t)given->place};
        rp_buffer_append(&ladder->seats, &seat, sizeof seat);
    }
}

/// Gives a player whose skill is about to change. They are out of the order until it is settled.
static rp_ladder_player *change(rp_ladder *ladder, int index) {
    rp_ladder_player *player = player_at(ladder, index);
    if (player->has_changed) return player;
    if (player->match_count) {
        const int position = rp_ladder_position(ladder, rp_ladder_entry_of(player));
        RP_ITEMS(rp_ladder_entry, &ladder->order)[position].player = REMOVED;
    }
    player->has_changed = true;
    rp_buffer_append(&ladder->changed, &index, sizeof index);
    return player;
}

static void apply_next(rp_ladder *ladder) {
    const rated_match *match = match_at(ladder, ladder->applied_count);
    rated_seat *seats = seats_of(ladder, match);
    rp_contestant contestants[RP_MAX_SEATS];
    for (int i = 0; i < match->seat_count; i++) {
        const rp_ladder_player *player = change(ladder, seats[i].player);
        seats[i].before = player->skill;
        seats[i].previous_match = player->last_match;
        contestants[i] = (rp_contestant){player->skill, seats[i].side, seats[i].place};
    }
    rp_skills_update(contestants, match->seat_count);
    for (int i = 0; i < match->seat_count; i++) {
        rp_ladder_player *player = player_at(ladder, seats[i].player);
        player->skill = contestants[i].skill;
        player->last_match = ladder->applied_count;
        player->match_count++;
    }
    ladder->applied_count++;
}

static void take_back_last(rp_ladder *ladder) {
    const rated_match *match = match_at(ladder, --ladder->applied_count);
    const rated_seat *seats = seats_of(ladder, match);
    for (int i = 0; i < match->seat_count; i++) {
        rp_ladder_player *player = change(ladder, seats[i].player);
        player->skill = seats[i].before;
        player->last_match = seats[i].previous_match;
        player->match_count--;
    }
}

void rp_ladder_void(rp_ladder *ladder, const char *match_id) {
    int index = RP_LENGTH(rated_match, &ladder->matches) - 1;
    while (index >= 0 && strcmp(match_at(ladder, index)->id, match_id) != 0) index--;
    if (index < 0) return;
    while (ladder->applied_count > index) take_back_last(ladder);
    rp_buffer_remove(&ladder->matches, (size_t)index * sizeof(rated_match), sizeof(rated_match));
}

/// Merges the players who have changed with the rest, who are still in order.
static void reorder(rp_ladder *ladder) {
    rp_ladder_entry *moved =
        rp_allocate((size_t)RP_LENGTH(int, &ladder->changed), sizeof(rp_ladder_entry));
    int moved_count = 0, kept_count = 0;
    for (int i = 0; i < RP_LENGTH(int, &ladder->changed); i++) {
        const int index = RP_ITEMS(int, &ladder->changed)[i];
        player_at(ladder, index)->has_changed = false;
        if (!player_at(ladder, index)->match_count) continue;
        moved[moved_count] = rp_ladder_entry_of(player_at(ladder, index));
        moved[moved_count++].player = index;
    }
    ladder->changed.size = 0;
    qsort(moved, (size_t)moved_count, sizeof *moved, compare_entries);

    const int old_count = RP_LENGTH(rp_ladder_entry, &ladder->order);
    rp_buffer_append(&ladder->order, moved, (size_t)moved_count * sizeof *moved); // For the room.
    rp_ladder_entry *order = RP_ITEMS(rp_ladder_entry, &ladder->order);
    for (int i = 0; i < old_count; i++) {
        if (order[i].player != REMOVED) order[kept_count++] = order[i];
    }
    ladder->order.size = (size_t)(kept_count + moved_count) * sizeof *order;
    for (int last = kept_count + moved_count - 1; moved_count; last--) {
        const bool kept_is_worse =
            kept_count && compare_entries(&order[kept_count - 1], &moved[moved_count - 1]) > 0;
        order[last] = kept_is_worse ? order[--kept_count] : moved[--moved_count];
    }
    free(moved);
}

void rp_ladder_settle(rp_ladder *ladder) {
    const int count = RP_LENGTH(rated_match, &ladder->matches);
    for (int i = ladder->applied_count; i < count; i++) {
        while (ladder->applied_count && compare_matches(match_at(ladder, ladder->applied_count - 1),
                                                        match_at(ladder, i)) > 0) {
            take_back_last(ladder);
        }
    }
    if (ladder->applied_count < count) {
        qsort(match_at(ladder, ladder->applied_count), (size_t)(count - ladder->applied_count),
              sizeof(rated_match), compare_matches);
    }
    while (ladder->applied_count < count) apply_next(ladder);
    if (ladder->changed.size) reorder(ladder);
}
