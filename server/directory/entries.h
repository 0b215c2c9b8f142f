// What the files of this folder share. Use it with the directory's lock held.
#pragma once

#include "core/hash.h"
#include "core/map.h"
#include "directory/directory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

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

static inline const rp_room_summary *shown_of(const entry *listed) {
    return listed->held ? &listed->shown : &listed->room.summary;
}

static inline entry *first_entry(const rp_directory *directory) {
    return RP_ITEMS(entry, &directory->entries);
}

static inline int entry_count(const rp_directory *directory) {
    return RP_LENGTH(entry, &directory->entries);
}

typedef bool test(const entry *candidate, const void *wanted);

static inline entry *find(const rp_buffer *entries, test *passes, const void *wanted) {
    for (int i = 0; i < RP_LENGTH(entry, entries); i++) {
        if (passes(&RP_ITEMS(entry, entries)[i], wanted)) return &RP_ITEMS(entry, entries)[i];
    }
    return NULL;
}

static inline foreign_shard *shard_at(const rp_directory *directory, int index) {
    return rp_map_at(&directory->shards, index);
}

static inline int shard_of(const char *code) {
    return (int)(rp_hash(code, strlen(code)) % RP_DIRECTORY_SHARDS);
}

static inline bool has_code(const entry *candidate, const void *code) {
    return strcmp(candidate->room.summary.code, code) == 0;
}

/// This server's rooms at -1, and then each shard's.
static inline const rp_buffer *entries_at(const rp_directory *directory, int index) {
    return index < 0 ? &directory->entries : &shard_at(directory, index)->entries;
}

/// Looks at this server's rooms first.
static inline entry *find_anywhere(const rp_directory *directory, test *passes,
                                   const void *wanted) {
    entry *found = NULL;
    for (int i = -1; !found && i < directory->shards.count; i++) {
        found = find(entries_at(directory, i), passes, wanted);
    }
    return found;
}

static inline entry *find_lost(const rp_directory *directory, const char *code) {
    entry *found = NULL;
    for (int i = 0; !found && i < directory->shards.count; i++) {
        found = find(&shard_at(directory, i)->lost, has_code, code);
    }
    return found;
}

/// A room that another host has taken over is no longer lost, even once it has closed.
static inline void forget_lost(const rp_directory *directory, const char *code) {
    for (int i = 0; i < directory->shards.count; i++) {
        rp_buffer *lost = &shard_at(directory, i)->lost;
        const entry *found = find(lost, has_code, code);
        if (found)
            rp_buffer_remove(lost, (size_t)((const uint8_t *)found - lost->data), sizeof *found);
    }
}
