// Keeps this server's rooms, and finds the place of a room on any server.
#include "directory/entries.h"
#include "format/name.h"
#include "net/secure.h"

#include <sodium.h>

enum { LOAD_TOLERANCE = 16 };

rp_directory *rp_directory_create(int first_port, int host_count) {
    rp_directory *directory = RP_NEW(rp_directory);
    pthread_mutex_init(&directory->lock, NULL);
    directory->first_port = first_port;
    directory->host_count = host_count;
    rp_random_code(directory->token, sizeof directory->token - 1);
    return directory;
}

void rp_directory_destroy(rp_directory *directory) {
    if (!directory) return;
    for (int i = 0; i < entry_count(directory); i++) {
        rp_buffer_free(&first_entry(directory)[i].players);
    }
    rp_buffer_free(&directory->entries);
    rp_directory_drop_shards(directory, INT64_MAX);
    rp_map_free(&directory->shards);
    pthread_mutex_destroy(&directory->lock);
    free(directory);
}

typedef enum reach { THIS_SERVER, ANY_SERVER } reach;

static rp_place find_place(rp_directory *directory, reach where, test *passes, const void *wanted) {
    rp_place place = {0};
    pthread_mutex_lock(&directory->lock);
    const entry *found = where == ANY_SERVER ? find_anywhere(directory, passes, wanted)
                                             : find(&directory->entries, passes, wanted);
    if (found) {
        place.port = found->room.port;
        memcpy(place.server, found->room.summary.server, sizeof place.server);
    }
    pthread_mutex_unlock(&directory->lock);
    return place;
}

static uint64_t hash_of_name(const char *name) {
    char *folded = rp_name_fold(name);
    uint64_t hash = rp_hash(folded, strlen(folded));
    free(folded);
    return hash;
}

/// Newcomers must be able to find a match that they can join, delay or not.
static bool is_dropping_in(const entry *old, const rp_room_summary *now) {
    return now->match_id[0] && strcmp(now->match_id, old->shown.match_id) == 0 &&
           (now->has_room || now->player_count > old->shown.player_count);
}

bool rp_directory_has_room(rp_directory *directory, const char *code) {
    if (rp_directory_find_code(directory, code).port) return true;
    pthread_mutex_lock(&directory->lock);
    const entry *lost = find_lost(directory, code);
    const bool found = lost && !lost->closed;
    pthread_mutex_unlock(&directory->lock);
    return found || rp_directory_find_code(directory, code).port; // It may have just been taken.
}

void rp_directory_put(rp_directory *directory, const rp_listed_room *room,
                      const char *const *players, int player_count) {
    entry fresh = {*room};
    for (int i = 0; i < player_count; i++) {
        rp_buffer_append(&fresh.players, &(uint64_t){hash_of_name(players[i])}, sizeof(uint64_t));
    }
    pthread_mutex_lock(&directory->lock);
    directory->changed[shard_of(room->summary.code)] = true;
    forget_lost(directory, room->summary.code);
    entry *old = find(&directory->entries, has_code, room->summary.code);
    if (old) {
        rp_buffer_free(&old->players);
        fresh.held = old->held;
        fresh.shown = is_dropping_in(old, &room->summary) ? room->summary : old->shown;
        *old = fresh;
    } else {
        rp_buffer_append(&directory->entries, &fresh, sizeof fresh);
    }
    pthread_mutex_unlock(&directory->lock);
}

static void drop(rp_directory *directory, entry *old) {
    rp_buffer_remove(&directory->entries, (size_t)(old - first_entry(directory)) * sizeof *old,
                     sizeof *old);
}

void rp_directory_remove(rp_directory *directory, const char *code) {
    pthread_mutex_lock(&directory->lock);
    directory->changed[shard_of(code)] = true;
    entry *old = find(&directory->entries, has_code, code);
    if (old) {
        rp_buffer_free(&old->players);
        old->room.free_seats = 0;
        old->closed = true;
        if (!old->held) drop(directory, old);
    }
    pthread_mutex_unlock(&directory->lock);
}

static void show_match(entry *held, const char *match_id) {
    rp_room_summary *shown = &held->shown;
    if (held->held && strcmp(shown->match_id, match_id) == 0) return;
    const bool is_current = match_id[0] && strcmp(held->room.summary.match_id, match_id) == 0;
    if (is_current || !held->held) *shown = held->room.summary;
    shown->has_room &= is_current;
    shown->phase = match_id[0] ? RP_ROOM_PLAYING : RP_ROOM_GATHERING;
    rp_copy_text(shown->match_id, sizeof shown->match_id, match_id);
}

void rp_directory_hold(rp_directory *directory, const char *code, const char *match_id,
                       bool is_private) {
    pthread_mutex_lock(&directory->lock);
    directory->changed[shard_of(code)] = true;
    entry *found = find(&directory->entries, has_code, code);
    if (found) {
        if (match_id) show_match(found, match_id);
        found->shown.settings.is_private |= is_private;
        found->held = match_id;
        if (found->closed && !found->held) drop(directory, found);
    }
    pthread_mutex_unlock(&directory->lock);
}

static bool is_open_with_code(const entry *candidate, const void *code) {
    return !candidate->closed && has_code(candidate, code);
}

rp_place rp_directory_find_code(rp_directory *directory, const char *code) {
    return find_place(directory, ANY_SERVER, is_open_with_code, code);
}

static bool plays_match(const entry *candidate, const void *id) {
    return strcmp(candidate->room.summary.match_id, id) == 0 ||
           strcmp(shown_of(candidate)->match_id, id) == 0;
}

rp_place rp_directory_find_match(rp_directory *directory, const char *id) {
    return find_place(directory, ANY_SERVER, plays_match, id);
}

typedef struct sought_player {
    const char *game;
    uint64_t name;
} sought_player;

static bool seats_player(const entry *candidate, const void *wanted) {
    const sought_player *player = wanted;
    for (int i = 0; i < RP_LENGTH(uint64_t, &candidate->players); i++) {
        if (RP_ITEMS(uint64_t, &candidate->players)[i] != player->name) continue;
        return strcmp(candidate->room.summary.settings.rules.game, player->game) == 0;
    }
    return false;
}

rp_place rp_directory_find_player(rp_directory *directory, const char *game, const char *name) {
    return find_place(directory, THIS_SERVER, seats_player,
                      &(sought_player){game, hash_of_name(name)});
}

bool rp_room_suits(const rp_room_settings *offered, int free_seats, const rp_join *wanted) {
    const rp_room_settings *asked = &wanted->settings;
    // A request for privacy or for a seed is never answered with someone else's room.
    return wanted->kind == RP_JOIN_QUICK && free_seats >= wanted->player_count &&
           !asked->invite_only && !asked->is_private && !asked->seed_chosen &&
           !offered->invite_only && !offered->seed_chosen &&
           offered->delay_seconds == asked->delay_seconds &&
           strcmp(offered->rules.game, asked->rules.game) == 0 &&
           offered->rules.version == asked->rules.version &&
           strcmp(offered->rules.mode, asked->rules.mode) == 0 &&
           memcmp(offered->rules.options, asked->rules.options, sizeof asked->rules.options) == 0 &&
           (wanted->any_size || offered->rules.seat_count == asked->rules.seat_count);
}

static bool suits_here(const entry *candidate, const void *wanted) {
    const rp_listed_room *room = &candidate->room;
    return !room->summary.server[0] &&
           rp_room_suits(&room->summary.settings, room->free_seats, wanted);
}

rp_place rp_directory_find_suitable(rp_directory *directory, const rp_join *wanted) {
    return find_place(directory, THIS_SERVER, suits_here, wanted);
}

void rp_directory_set_load(rp_directory *directory, int port, int load, int online) {
    pthread_mutex_lock(&directory->lock);
    directory->loads[port - directory->first_port] = load;
    directory->online[port - directory->first_port] = online;
    pthread_mutex_unlock(&directory->lock);
}

rp_place rp_directory_find_space(rp_directory *directory, int count) {
    pthread_mutex_lock(&directory->lock);
    int *loads = directory->loads, lightest = 0;
    for (int i = 1; i < directory->host_count; i++) {
        if (loads[i] < loads[lightest]) lightest = i;
    }
    if (loads[directory->filling] > loads[lightest] + LOAD_TOLERANCE) directory->filling = lightest;
    loads[directory->filling] += count; // Until the host reports again.
    rp_place place = {.port = directory->first_port + directory->filling};
    pthread_mutex_unlock(&directory->lock);
    return place;
}

rp_caster_hash rp_caster_hash_of(const char *secret) {
    rp_caster_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const uint8_t *)secret, strlen(secret), NULL,
                       0);
    return hash;
}

static bool has_caster(const entry *candidate, const void *hash) {
    return memcmp(&candidate->room.caster, hash, sizeof(rp_caster_hash)) == 0;
}

bool rp_directory_find_caster(rp_directory *directory, rp_caster_hash caster, rp_cast_room *found) {
    pthread_mutex_lock(&directory->lock);
    const entry *listed = find_anywhere(directory, has_caster, &caster);
    if (listed) {
        memcpy(found->code, listed->room.summary.code, sizeof found->code);
        memcpy(found->server, listed->room.summary.server, sizeof found->server);
    }
    pthread_mutex_unlock(&directory->lock);
    return listed;
}
