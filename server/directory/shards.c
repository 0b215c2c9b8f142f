// What the servers of a cluster tell each other of their rooms, and which of them hold a lease.
#include "directory/entries.h"
#include "net/message.h"

#include <sodium.h>

static const rp_time lost_room_life = 120 * RP_SECOND;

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
