#include "directory/directory.h"

#include "core/hash.h"
#include "core/map.h"
#include "format/name.h"
#include "net/message.h"

#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>

enum { LOAD_TOLERANCE = 16 };

static const rp_time lost_room_life = 120 * RP_SECOND;

typedef struct entry {
    rp_listed_room room;
    rp_buffer players; ///< Of uint64_t: hashes of folded names.
    bool held;
    rp_room_summary shown; ///< While it is held: what the lists have in place of its summary.
    bool closed;           ///< It is kept only because it is held.
} entry;

/// Some of another server's rooms.
typedef struct foreign_shard {
    char name[RP_SHARD_NAME_SIZE];
    char server[RP_SERVER_NAME_SIZE];
    char token[RP_RELAY_TOKEN_SIZE];
    rp_time read_at;
    bool has_lease;
    rp_buffer lost;    ///< Its entries, for a while after that has ended.
    rp_buffer entries; ///< Without their players.
} foreign_shard;

struct rp_directory {
    pthread_mutex_t lock;
    rp_buffer entries; ///< Oldest first.
    rp_map shards;
    atomic_uint servers_version;
    char token[RP_RELAY_TOKEN_SIZE];
    bool changed[RP_DIRECTORY_SHARDS]; ///< Of its own shards, since each was written.
    int first_port, host_count;
    int filling; ///< The host that takes newcomers.
    int online[RP_MAX_HOSTS], loads[RP_MAX_HOSTS];
};

static const rp_room_summary *shown_of(const entry *listed) {
    return listed->held ? &listed->shown : &listed->room.summary;
}

static entry *first_entry(const rp_directory *directory) {
    return RP_ITEMS(entry, &directory->entries);
}

static int entry_count(const rp_directory *directory) {
    return RP_LENGTH(entry, &directory->entries);
}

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

typedef bool test(const entry *candidate, const void *wanted);

static entry *find(const rp_buffer *entries, test *passes, const void *wanted) {
    for (int i = 0; i < RP_LENGTH(entry, entries); i++) {
        if (passes(&RP_ITEMS(entry, entries)[i], wanted)) return &RP_ITEMS(entry, entries)[i];
    }
    return NULL;
}

static foreign_shard *shard_at(const rp_directory *directory, int index) {
    return rp_map_at(&directory->shards, index);
}

static int shard_of(const char *code) {
    return (int)(rp_hash(code, strlen(code)) % RP_DIRECTORY_SHARDS);
}

typedef enum reach { THIS_SERVER, ANY_SERVER } reach;

static rp_place find_place(rp_directory *directory, reach where, test *passes, const void *wanted) {
    rp_place place = {0};
    pthread_mutex_lock(&directory->lock);
    const entry *found = find(&directory->entries, passes, wanted);
    for (int i = 0; where == ANY_SERVER && !found && i < directory->shards.count; i++) {
        found = find(&shard_at(directory, i)->entries, passes, wanted);
    }
    if (found) {
        place.port = found->room.port;
        memcpy(place.server, found->room.summary.server, sizeof place.server);
    }
    pthread_mutex_unlock(&directory->lock);
    return place;
}

static bool has_code(const entry *candidate, const void *code) {
    return strcmp(candidate->room.summary.code, code) == 0;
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

static entry *find_lost(const rp_directory *directory, const char *code) {
    entry *found = NULL;
    for (int i = 0; !found && i < directory->shards.count; i++) {
        found = find(&shard_at(directory, i)->lost, has_code, code);
    }
    return found;
}

/// A room that another host has taken over is no longer lost, even once it has closed.
static void forget_lost(const rp_directory *directory, const char *code) {
    for (int i = 0; i < directory->shards.count; i++) {
        rp_buffer *lost = &shard_at(directory, i)->lost;
        const entry *found = find(lost, has_code, code);
        if (found)
            rp_buffer_remove(lost, (size_t)((const uint8_t *)found - lost->data), sizeof *found);
    }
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

static void list_entries(const rp_buffer *entries, bool joinable, rp_buffer *list, int *listed) {
    rp_wire wire = rp_wire_writer(list);
    for (int i = RP_LENGTH(entry, entries) - 1; i >= 0 && *listed < RP_MAX_LISTED_ROOMS; i--) {
        const rp_room_summary *summary = shown_of(&RP_ITEMS(entry, entries)[i]);
        if (summary->settings.is_private || summary->has_room != joinable) continue;
        if (list->size + 2 * sizeof *summary > RP_MAX_PACKET_SIZE) break;
        rp_room_summary shown = *summary;
        if (shown.settings.invite_only) shown.code[0] = '\0';
        rp_wire_room_summary(&wire, &shown);
        ++*listed;
    }
}

void rp_directory_list(rp_directory *directory, rp_buffer *list) {
    int listed = 0;
    pthread_mutex_lock(&directory->lock);
    for (int joinable = 1; joinable >= 0; joinable--) {
        list_entries(&directory->entries, joinable, list, &listed);
        for (int i = 0; i < directory->shards.count; i++) {
            list_entries(&shard_at(directory, i)->entries, joinable, list, &listed);
        }
    }
    pthread_mutex_unlock(&directory->lock);
}

/// This server's rooms at -1, and then each shard's.
static const rp_buffer *entries_at(const rp_directory *directory, int index) {
    return index < 0 ? &directory->entries : &shard_at(directory, index)->entries;
}

int rp_directory_online_count(rp_directory *directory) {
    int count = 0;
    pthread_mutex_lock(&directory->lock);
    for (int i = 0; i < directory->host_count; i++) count += directory->online[i];
    for (int i = -1; i < directory->shards.count; i++) {
        const rp_buffer *entries = entries_at(directory, i);
        for (int j = 0; j < RP_LENGTH(entry, entries); j++) {
            const rp_room_summary *summary = shown_of(&RP_ITEMS(entry, entries)[j]);
            const bool is_counted_by_host = i < 0 && !summary->settings.delay_seconds;
            if (!summary->settings.is_private && !is_counted_by_host)
                count += summary->player_count;
        }
    }
    pthread_mutex_unlock(&directory->lock);
    return count;
}

static json_t *room_json(const rp_room_summary *room, bool with_code) {
    static const char *const phases[] = {"gathering", "countdown", "playing"};
    const rp_room_settings *settings = &room->settings;
    return json_pack(
        "{ss? ss si ss ss si si ss? ss? sb sb sb si}", "code", with_code ? room->code : NULL,
        "game", settings->rules.game, "version", (int)settings->rules.version, "mode",
        settings->rules.mode, "phase", phases[room->phase], "players", room->player_count, "seats",
        settings->rules.seat_count, "match", room->match_id[0] ? room->match_id : NULL, "leader",
        room->creator[0] ? room->creator : NULL, "has_room", room->has_room, "invite_only",
        settings->invite_only, "private", settings->is_private, "delay", settings->delay_seconds);
}

static json_t *with_plan(json_t *room, const rp_listed_room *listed) {
    json_object_update_new(room, json_pack("{ss? so? si}", "event",
                                           listed->event[0] ? listed->event : NULL, "best_of",
                                           listed->best_of ? json_integer(listed->best_of) : NULL,
                                           "reserved_seats", listed->reserved_seats));
    return room;
}

json_t *rp_directory_json(rp_directory *directory, bool all) {
    json_t *rooms = json_array();
    pthread_mutex_lock(&directory->lock);
    for (int joinable = 1; joinable >= 0; joinable--) {
        for (int i = -1; i < directory->shards.count; i++) {
            const rp_buffer *entries = entries_at(directory, i);
            for (int j = RP_LENGTH(entry, entries) - 1; j >= 0; j--) {
                const entry *next = &RP_ITEMS(entry, entries)[j];
                const rp_room_summary *room = all ? &next->room.summary : shown_of(next);
                const bool listed =
                    !room->settings.is_private && json_array_size(rooms) < RP_MAX_LISTED_ROOMS;
                if (room->has_room != joinable || (all ? next->closed : !listed)) continue;
                json_array_append_new(
                    rooms,
                    with_plan(room_json(room, all || !room->settings.invite_only), &next->room));
            }
        }
    }
    pthread_mutex_unlock(&directory->lock);
    return rooms;
}

json_t *rp_directory_room_json(rp_directory *directory, const char *code) {
    const entry *found = NULL;
    pthread_mutex_lock(&directory->lock);
    for (int i = -1; !found && i < directory->shards.count; i++) {
        found = find(entries_at(directory, i), has_code, code);
    }
    // A member's page must be able to load, to ask another host for the room.
    if (!found) found = find_lost(directory, code);
    json_t *room = found ? with_plan(room_json(shown_of(found), true), &found->room) : NULL;
    pthread_mutex_unlock(&directory->lock);
    return room;
}

static void wire_entry(rp_wire *wire, entry *listed) {
    rp_listed_room *room = &listed->room;
    rp_wire_room_summary(wire, &room->summary);
    rp_wire_int(wire, &room->port, UINT16_MAX);
    rp_wire_text(wire, room->event, sizeof room->event);
    rp_wire_int(wire, &room->best_of, RP_MAX_BEST_OF);
    rp_wire_int(wire, &room->reserved_seats, RP_MAX_SEATS);
    rp_wire_raw(wire, &room->caster, sizeof room->caster);
    rp_wire_bool(wire, &listed->held);
    if (!listed->held) return;
    rp_wire_room_summary(wire, &listed->shown);
    rp_wire_bool(wire, &listed->closed);
}

void rp_directory_write_shard(rp_directory *directory, int index, const char *server,
                              bool only_if_changed, rp_buffer *shard) {
    rp_wire wire = rp_wire_writer(shard);
    pthread_mutex_lock(&directory->lock);
    if (directory->changed[index] || !only_if_changed) {
        rp_wire_text(&wire, (char *)server, RP_SERVER_NAME_SIZE);
        rp_wire_text(&wire, directory->token, sizeof directory->token);
        for (int i = 0; i < entry_count(directory); i++) {
            entry *listed = &first_entry(directory)[i];
            if (shard_of(listed->room.summary.code) == index) wire_entry(&wire, listed);
        }
    }
    directory->changed[index] = false;
    pthread_mutex_unlock(&directory->lock);
}

/// Whether a shard's name begins with that node, which may itself be given as a shard's name.
static bool is_of_node(const foreign_shard *shard, const char *node) {
    const size_t length = strcspn(node, ".");
    return strncmp(shard->name, node, length) == 0 && strcspn(shard->name, ".") == length;
}

static rp_lease lease_of(const rp_directory *directory, const char *node) {
    rp_lease lease = RP_LEASE_UNKNOWN;
    for (int i = 0; i < directory->shards.count && lease != RP_LEASE_HELD; i++) {
        const foreign_shard *shard = shard_at(directory, i);
        if (is_of_node(shard, node)) lease = shard->has_lease ? RP_LEASE_HELD : RP_LEASE_ENDED;
    }
    return lease;
}

rp_lease rp_directory_lease(rp_directory *directory, const char *node) {
    pthread_mutex_lock(&directory->lock);
    const rp_lease lease = lease_of(directory, node);
    pthread_mutex_unlock(&directory->lock);
    return lease;
}

static void end_lease(rp_directory *directory, const char *node) {
    for (int i = 0; i < directory->shards.count; i++) {
        foreign_shard *shard = shard_at(directory, i);
        if (!shard->has_lease || !is_of_node(shard, node)) continue;
        shard->has_lease = false;
        shard->lost = shard->entries;
        shard->entries = (rp_buffer){0};
    }
    directory->servers_version++;
}

void rp_directory_end_lease(rp_directory *directory, const char *node) {
    pthread_mutex_lock(&directory->lock);
    end_lease(directory, node);
    pthread_mutex_unlock(&directory->lock);
}

void rp_directory_expire_leases(rp_directory *directory, rp_time time) {
    pthread_mutex_lock(&directory->lock);
    // A server's shards have names that begin alike, so they lie together.
    for (int i = 0; i < directory->shards.count;) {
        const char *node = shard_at(directory, i)->name;
        bool has_lease = false, was_heard = false;
        for (; i < directory->shards.count && is_of_node(shard_at(directory, i), node); i++) {
            foreign_shard *shard = shard_at(directory, i);
            has_lease |= shard->has_lease;
            was_heard |= shard->read_at >= time;
            if (shard->read_at < time - lost_room_life) rp_buffer_free(&shard->lost);
        }
        if (has_lease && !was_heard) end_lease(directory, node);
    }
    pthread_mutex_unlock(&directory->lock);
}

unsigned rp_directory_servers_version(const rp_directory *directory) {
    return directory->servers_version;
}

static void free_shard(foreign_shard *shard) {
    if (shard) rp_buffer_free(&shard->entries);
    if (shard) rp_buffer_free(&shard->lost);
    free(shard);
}

bool rp_directory_read_shard(rp_directory *directory, const char *name, rp_bytes shard,
                             rp_time now) {
    foreign_shard *fresh = RP_NEW(foreign_shard);
    rp_copy_text(fresh->name, sizeof fresh->name, name);
    fresh->read_at = now;
    fresh->has_lease = true;
    rp_wire wire = rp_wire_reader(shard);
    rp_wire_text(&wire, fresh->server, sizeof fresh->server);
    rp_wire_text(&wire, fresh->token, sizeof fresh->token);
    while (wire.input.size && wire.status == RP_WIRE_OK) {
        entry next = {0};
        wire_entry(&wire, &next);
        memcpy(next.shown.server, fresh->server, sizeof fresh->server);
        memcpy(next.room.summary.server, fresh->server, sizeof fresh->server);
        rp_buffer_append(&fresh->entries, &next, sizeof next);
    }
    if (!rp_wire_finished(&wire) || !fresh->server[0]) {
        free_shard(fresh);
        return false;
    }
    pthread_mutex_lock(&directory->lock);
    foreign_shard *old = rp_map_find(&directory->shards, fresh->name);
    if (!old || !old->has_lease)
        directory->servers_version += lease_of(directory, name) != RP_LEASE_HELD;
    if (old) rp_map_remove(&directory->shards, old->name);
    rp_map_add(&directory->shards, fresh);
    bool any_lost = false;
    for (int i = 0; i < directory->shards.count; i++)
        any_lost |= shard_at(directory, i)->lost.size > 0;
    for (int i = 0; any_lost && i < RP_LENGTH(entry, &fresh->entries); i++) {
        forget_lost(directory, RP_ITEMS(entry, &fresh->entries)[i].room.summary.code);
    }
    pthread_mutex_unlock(&directory->lock);
    free_shard(old);
    return true;
}

void rp_directory_drop_shards(rp_directory *directory, rp_time time) {
    pthread_mutex_lock(&directory->lock);
    for (int i = directory->shards.count - 1; i >= 0; i--) {
        foreign_shard *shard = shard_at(directory, i);
        if (shard->read_at >= time) continue;
        rp_map_remove(&directory->shards, shard->name);
        free_shard(shard);
    }
    pthread_mutex_unlock(&directory->lock);
}

void rp_directory_list_servers(rp_directory *directory, rp_buffer *list) {
    rp_wire wire = rp_wire_writer(list);
    pthread_mutex_lock(&directory->lock);
    const char *last = "";
    for (int i = 0, listed = 0; i < directory->shards.count && listed < RP_MAX_LISTED_SERVERS;
         i++) {
        char *server = shard_at(directory, i)->server;
        if (!shard_at(directory, i)->has_lease || strcmp(server, last) == 0) continue;
        last = server;
        rp_wire_text(&wire, server, RP_SERVER_NAME_SIZE);
        listed++;
    }
    pthread_mutex_unlock(&directory->lock);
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
    const entry *listed = NULL;
    pthread_mutex_lock(&directory->lock);
    for (int i = -1; !listed && i < directory->shards.count; i++) {
        listed = find(entries_at(directory, i), has_caster, &caster);
    }
    if (listed) {
        memcpy(found->code, listed->room.summary.code, sizeof found->code);
        memcpy(found->server, listed->room.summary.server, sizeof found->server);
    }
    pthread_mutex_unlock(&directory->lock);
    return listed;
}

bool rp_directory_find_server(rp_directory *directory, const char *name, rp_listed_server *found) {
    const foreign_shard *best = NULL;
    pthread_mutex_lock(&directory->lock);
    for (int i = 0; i < directory->shards.count; i++) {
        const foreign_shard *shard = shard_at(directory, i);
        if (!name && !shard->has_lease) continue;
        if (!name) name = shard->server;
        // A server that has restarted has a new token.
        if (strcasecmp(shard->server, name) == 0 && (!best || shard->read_at > best->read_at)) {
            best = shard;
        }
    }
    if (best) {
        memcpy(found->name, best->server, sizeof found->name);
        memcpy(found->token, best->token, sizeof found->token);
    }
    pthread_mutex_unlock(&directory->lock);
    return best;
}

bool rp_directory_has_token(const rp_directory *directory, const char *token) {
    return strlen(token) == sizeof directory->token - 1 &&
           sodium_memcmp(token, directory->token, sizeof directory->token) == 0;
}
