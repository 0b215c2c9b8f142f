// A client's part in one match, from taking its seats to holding the whole replay.
#pragma once

#include "core/rollback.h"
#include "online/client.h"
#include "online/corrections.h"
#include "online/outbox.h"
#include "online/pace.h"

typedef enum rp_stint_stage {
    RP_STINT_LOADING, ///< Waiting for the snapshot to begin from.
    RP_STINT_RUNNING,
    RP_STINT_REPAIRING, ///< Predicting on, but confirming nothing until a snapshot comes.
    RP_STINT_FINISHED,
} rp_stint_stage;

typedef struct rp_stint {
    rp_stint_stage stage;
    const rp_game *game;
    rp_header header;
    int seats[RP_MAX_SEATS];
    int seat_count;
    bool smooth;
    rp_client_stats *stats;

    /// The replay. Its bytes from `history_received` to `history_size` are yet to come.
    rp_buffer file;
    size_t history_received, history_size;
    uint32_t server_tick; ///< How far `file` plays.
    uint32_t server_hash;

    rp_buffer snapshot;
    size_t snapshot_size; ///< Of the one that is coming, or 0.
    rp_log_cursor snapshot_cursor;
    uint32_t agreed_tick; ///< The latest whose hash was the server's.
    rp_time may_repair_at;
    rp_time snapshot_heard_at; ///< When the snapshot was announced, or last grew.

    rp_rollback rollback;
    rp_corrections corrections;
    rp_pace pace;
    rp_time settled_at;
    rp_time halted_at; ///< When its clock stopped, or 0. The echo of a later stamp sets it again.
    rp_outbox outbox;
    rp_buffer changes;
    rp_time oldest_unsent_at; ///< When the first tick since the last send was due, or 0.
} rp_stint;

/// Begins from the server's RP_SEATED. Counts into `stats`. Returns NULL on failure.
rp_stint *rp_stint_begin(const rp_message *seated, const rp_client_config *config,
                         rp_client_stats *stats, const rp_connection *connection, rp_time now,
                         rp_error *error);
void rp_stint_free(rp_stint *stint);

// Each of these fails if the server has sent something impossible.

/// Repair, snapshot, history or saved.
bool rp_stint_take_message(rp_stint *stint, const rp_message *message, rp_time now,
                           rp_error *error);
bool rp_stint_take_update(rp_stint *stint, const rp_datagram *update, rp_connection *connection,
                          rp_time now, rp_error *error);
/// Once all that has arrived is taken: confirms, compares hashes, repairs and rolls back.
bool rp_stint_settle(rp_stint *stint, rp_connection *connection, rp_time now, rp_error *error);
/// Ends with a whole replay that came some other way.
bool rp_stint_finish_from(rp_stint *stint, rp_bytes file, rp_error *error);

/// Whether it has a state to predict from, and is not finished.
bool rp_stint_is_running(const rp_stint *stint);
/// Whether it can go on over a new link, with no snapshot.
bool rp_stint_can_resume(const rp_stint *stint);
/// Whether it has ticks to play as its clock reaches them.
bool rp_stint_is_ticking(const rp_stint *stint);
bool rp_stint_tick_due(const rp_stint *stint, rp_time now);
void rp_stint_advance(rp_stint *stint, const rp_input *inputs);
void rp_stint_send(rp_stint *stint, rp_connection *connection, rp_time now);
