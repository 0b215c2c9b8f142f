// The catalog: lists the replays on this computer and on the server, on its own thread.
// Observes QUERY; emits LISTING, again whenever it knows more.
#pragma once

#include "managers/manager.h"
#include "sys/library.h"
#include "ui/text.h"

typedef enum rp_sort_key {
    RP_SORT_DATE,
    RP_SORT_GAME,
    RP_SORT_PLAYERS,
    RP_SORT_SCORE,
    RP_SORT_LENGTH,
    RP_SORT_STATUS,
    RP_SORT_KEY_COUNT,
} rp_sort_key;

typedef struct rp_replay_query {
    int number; ///< A listing answers the query of its number. Asking again fetches more rows.
    bool on_server;
    char game[RP_IDENTIFIER_SIZE]; ///< Empty for all.
    rp_sort_key key;
    bool ascending;
} rp_replay_query;

typedef enum rp_entry_state {
    RP_ENTRY_UNREAD, ///< Only its name is known so far.
    RP_ENTRY_KNOWN,
    RP_ENTRY_NO_GAME, ///< Its game is not installed, so it has no score.
    RP_ENTRY_DAMAGED,
} rp_entry_state;

typedef struct rp_replay_entry {
    char name[RP_TEXT_SIZE]; ///< Of the file, or the match's id.
    rp_entry_state state;
    char game[RP_IDENTIFIER_SIZE], mode[RP_IDENTIFIER_SIZE];
    char players[RP_NAME_SIZE]; ///< As many of their names as fit.
    uint64_t started_at;
    uint32_t version, ticks, tick_rate;
    int32_t score;
    rp_status status;
    bool can_continue;
    uint64_t file_size, file_time; ///< A file that has changed is read again.
} rp_replay_entry;

typedef struct rp_replay_list {
    int query_number;
    bool provisional; ///< Another will follow by itself.
    bool has_more;
    rp_path site;     ///< Of the server that has them.
    rp_error problem; ///< Empty if there is none.
    int count;
    rp_replay_entry entries[];
} rp_replay_list;

void rp_add_local_catalog(rp_manager *catalog, const rp_library *library);
/// It needs rp_add_web_api() on the same bus.
void rp_add_server_catalog(rp_manager *catalog);

bool rp_server_sorts_by(rp_sort_key key);

// For its two components.

void rp_replay_entry_add_player(rp_replay_entry *entry, const char *name);
/// Its entries are not yet set.
rp_replay_list *rp_replay_list_create(const rp_replay_query *query, int count);
/// Takes over the listing.
void rp_emit_replay_list(rp_bus *bus, rp_replay_list *listing);
