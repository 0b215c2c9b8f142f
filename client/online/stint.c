#include "online/stint.h"

#include "core/difference.h"
#include "core/replay.h"

#include <string.h>

/// A game that is not deterministic would otherwise ask for snapshots without pause.
static const rp_time repair_spacing = 500 * RP_MILLISECOND;
/// A slow loop's delay counts as part of the trip, but a one-off pause does not.
static const rp_time longest_loop = 50 * RP_MILLISECOND;

/// After a longer pause of the program, the ticks that it missed are not played in a rush.
static const rp_time longest_pause = 400 * RP_MILLISECOND;
static const rp_time snapshot_patience = 15 * RP_SECOND;

static void start_predicting(rp_stint *stint, rp_playback start) {
    rp_rollback_start(&stint->rollback, start, stint->seats, stint->seat_count, stint->smooth);
    stint->agreed_tick = stint->outbox.last_change_tick = start.match.tick;
    stint->stage = RP_STINT_RUNNING;
}

static bool read_seating(rp_stint *stint, const rp_message *seated, const rp_library *library,
                         rp_error *error) {
    rp_header *header = &stint->header;
    if (rp_header_read(seated->seated.header, header, &stint->history_received, error) !=
        RP_WIRE_OK) {
        return rp_fail_in(error, "the server's match");
    }
    const rp_module *module =
        rp_library_find(library, header->rules.game, header->rules.version, error);
    if (!module || !rp_header_validate(header, module->game, error)) return false;
    stint->game = module->game;
    stint->history_size = seated->seated.cursor.offset;
    stint->seat_count = seated->seated.seat_count;
    bool possible = stint->seat_count > 0 && stint->history_size >= stint->history_received;
    for (int i = 0; i < stint->seat_count; i++) {
        stint->seats[i] = seated->seated.seats[i];
        possible &= stint->seats[i] < header->rules.seat_count;
    }
    return possible || rp_fail(error, "the server gave an impossible seat");
}

rp_stint *rp_stint_begin(const rp_message *seated, const rp_client_config *config,
                         rp_client_stats *stats, const rp_connection *connection, rp_time now,
                         rp_error *error) {
    rp_stint *stint = RP_NEW(rp_stint);
    if (!read_seating(stint, seated, config->library, error)) {
        rp_stint_free(stint);
        return NULL;
    }
    stint->smooth = config->smooth;
    stint->stats = stats;
    stint->settled_at = stint->snapshot_heard_at = now;
    memcpy(rp_buffer_extend(&stint->file, stint->history_size), seated->seated.header.data,
           stint->history_received);
    stint->snapshot_size = seated->seated.snapshot_size;
    stint->snapshot_cursor = seated->seated.cursor;
    stint->pace =
        rp_pace_start(stint->header.tick_rate, seated->seated.clock, connection->round_trip, now);
    stint->outbox = (rp_outbox){.seating = seated->seated.seating,
                                .flow = rp_flow_start(0, (uint32_t)stint->history_size),
                                .opened_at = now};
    rp_playback start;
    if (!stint->snapshot_size &&
        rp_playback_start(&start, stint->game, &stint->header, stint->history_size, error)) {
        start_predicting(stint, start);
    }
    return stint;
}

void rp_stint_free(rp_stint *stint) {
    if (!stint) return;
    rp_rollback_free(&stint->rollback);
    rp_corrections_free(&stint->corrections);
    rp_buffer_free(&stint->file);
    rp_buffer_free(&stint->snapshot);
    rp_buffer_free(&stint->changes);
    rp_buffer_free(&stint->outbox.unacknowledged);
    rp_flow_free(&stint->outbox.flow);
    free(stint);
}

bool rp_stint_is_running(const rp_stint *stint) {
    return stint && (stint->stage == RP_STINT_RUNNING || stint->stage == RP_STINT_REPAIRING);
}

bool rp_stint_can_resume(const rp_stint *stint) {
    return stint->stage == RP_STINT_RUNNING && stint->history_received == stint->history_size;
}

static bool confirm(rp_stint *stint, uint32_t tick, rp_error *error) {
    rp_rollback *rollback = &stint->rollback;
    int64_t late_before = rollback->late_presses;
    bool confirmed = rp_rollback_confirm(rollback, rp_buffer_bytes(&stint->file), tick, error);
    stint->stats->presses_late += rollback->late_presses - late_before;
    return confirmed || rp_fail_in(error, "the server's log");
}

/// The confirmed copy is normally a few ticks from the end. If it is not sound, the whole file is
/// run again, so that the result shown is the server's in any case.
static bool finish(rp_stint *stint, bool from_confirmed, rp_error *error) {
    rp_rollback *rollback = &stint->rollback;
    rp_bytes file = rp_buffer_bytes(&stint->file);
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error) || !rp_replay_require_end(&outline, error)) {
        return rp_fail_in(error, "the server's log");
    }
    if (from_confirmed) {
        if (!confirm(stint, outline.end.tick, error) ||
            !rp_playback_take_rest(&rollback->confirmed, file, error)) {
            return false;
        }
        from_confirmed =
            !rollback->confirmed.diverged && rollback->confirmed.match.tick == outline.end.tick;
        stint->stats->desyncs += !from_confirmed;
    }
    if (from_confirmed) {
        rp_match_copy(&rollback->predicted, &rollback->confirmed.match);
    } else {
        rp_match last;
        // A game that cannot reproduce its own match has been counted as a desync already.
        if (!rp_replay_run(file, &outline, stint->game, &last, error) && !last.state) return false;
        rp_match_free(&rollback->predicted);
        rollback->predicted = last;
    }
    stint->stage = RP_STINT_FINISHED;
    return true;
}

bool rp_stint_finish_from(rp_stint *stint, rp_bytes file, rp_error *error) {
    stint->file.size = 0;
    rp_buffer_append(&stint->file, file.data, file.size);
    stint->history_received = stint->history_size = 0;
    return finish(stint, false, error);
}

bool rp_stint_take_message(rp_stint *stint, const rp_message *message, rp_time now,
                           rp_error *error) {
    const rp_bytes *chunk = &message->chunk.bytes;
    stint->snapshot_heard_at = now;
    if (message->type == RP_REPAIR && stint->stage == RP_STINT_REPAIRING && !stint->snapshot_size) {
        stint->snapshot_size = message->seated.snapshot_size;
        stint->snapshot_cursor = message->seated.cursor;
    } else if (message->type == RP_SNAPSHOT &&
               chunk->size <= stint->snapshot_size - stint->snapshot.size) {
        rp_buffer_append(&stint->snapshot, chunk->data, chunk->size);
    } else if (message->type == RP_HISTORY && chunk->size &&
               chunk->size <= stint->history_size - stint->history_received) {
        memcpy(stint->file.data + stint->history_received, chunk->data, chunk->size);
        stint->history_received += chunk->size;
    } else if (message->type == RP_SAVED && stint->history_received == stint->history_size) {
        return finish(stint, stint->stage == RP_STINT_RUNNING, error);
    } else {
        return rp_fail(error, "the server sent a message out of place");
    }
    return true;
}

bool rp_stint_take_update(rp_stint *stint, const rp_datagram *update, rp_connection *connection,
                          rp_time now, rp_error *error) {
    if (update->seating != stint->outbox.seating || stint->stage == RP_STINT_FINISHED) return true;
    if (!rp_outbox_take(&stint->outbox, update, now, &stint->file) ||
        stint->file.size > RP_MAX_REPLAY_SIZE ||
        update->tick > rp_tick_limit(stint->header.tick_rate)) {
        return rp_fail(error, "the server sent an impossible update");
    }
    if (stint->stage == RP_STINT_LOADING && now - stint->snapshot_heard_at > snapshot_patience) {
        return rp_fail(error,
                       "cannot get into the match: %s answers, but the game's state does not "
                       "arrive; the network may be dropping large datagrams",
                       connection->server);
    }
    bool has_all = rp_flow_has_all(&stint->outbox.flow, &update->segment);
    if (update->confirms && has_all && update->tick > stint->server_tick) {
        stint->server_tick = update->tick;
        stint->server_hash = update->hash;
    }
    // An echo that waited out an outage says nothing of the clock or the link as they are now.
    if (update->has_stamp && update->stamp_held < RP_SECOND / RP_MILLISECOND) {
        rp_time sent_at = rp_time_of_stamp(update->stamp, now);
        if (stint->halted_at && sent_at >= stint->halted_at) {
            stint->halted_at = 0;
            stint->pace.sample_count = 0;
        }
        rp_pace_sample(&stint->pace, sent_at, update->stamp_tick);
        rp_connection_note_round_trip(connection,
                                      now - sent_at - update->stamp_held * RP_MILLISECOND);
    }
    return true;
}

static void report_desync(rp_stint *stint, rp_connection *connection) {
    const uint32_t last = stint->rollback.confirmed.match.tick;
    rp_message report = {RP_DESYNC, .desync.seating = stint->outbox.seating};
    report.desync.count = (int)rp_min(last - stint->agreed_tick + 1, RP_MAX_REPORTED_HASHES);
    report.desync.first_tick = last + 1 - (uint32_t)report.desync.count;
    for (int i = 0; i < report.desync.count; i++) {
        report.desync.hashes[i] =
            stint->rollback.hashes[(report.desync.first_tick + i) % RP_HASH_HISTORY];
    }
    rp_connection_send(connection, &report);
    stint->stats->desyncs++;
    stint->stage = RP_STINT_REPAIRING;
}

static bool repair(rp_stint *stint, const rp_playback *truth, rp_connection *connection,
                   rp_error *error) {
    rp_rollback *rollback = &stint->rollback;
    if (!confirm(stint, truth->match.tick, error)) return false;
    rp_buffer text = {0};
    rp_buffer_print(&text, "at tick %u, client vs server: ", truth->match.tick);
    if (!rp_describe_difference(stint->game, rollback->confirmed.match.state, truth->match.state,
                                &text)) {
        rp_buffer_print(&text, "the states agree again");
    }
    rp_message difference = {RP_DIFFERENCE};
    rp_copy_text(difference.notice.text, sizeof difference.notice.text, (const char *)text.data);
    rp_connection_send(connection, &difference);
    rp_buffer_free(&text);

    rp_rollback_repair(rollback, truth, rp_buffer_bytes(&stint->file));
    stint->agreed_tick = truth->match.tick;
    stint->stage = RP_STINT_RUNNING;
    return true;
}

static bool use_snapshot(rp_stint *stint, rp_connection *connection, rp_time now, rp_error *error) {
    rp_playback truth;
    if (!rp_playback_start(&truth, stint->game, &stint->header, 0, error)) return false;
    truth.cursor = stint->snapshot_cursor;
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&stint->snapshot));
    rp_wire_match(&wire, &truth.match);
    bool used =
        (rp_wire_finished(&wire) && truth.match.tick <= rp_tick_limit(stint->header.tick_rate)) ||
        rp_fail(error, "the server's snapshot does not fit this build of %s", stint->game->name);
    rp_buffer_free(&stint->snapshot);
    stint->snapshot_size = 0;
    if (used && stint->stage == RP_STINT_LOADING) {
        start_predicting(stint, truth);
        return true;
    }
    stint->may_repair_at = now + repair_spacing;
    used = used && repair(stint, &truth, connection, error);
    rp_playback_free(&truth);
    return used;
}

static void roll_back(rp_stint *stint, rp_time now) {
    rp_rollback *rollback = &stint->rollback;
    if (!rollback->mispredicted) return;
    if (stint->smooth) rp_corrections_begin(&stint->corrections, &rollback->predicted);
    stint->stats->rollback_ticks = rp_rollback_settle(rollback);
    stint->stats->rollbacks++;
    if (stint->smooth) rp_corrections_end(&stint->corrections, &rollback->predicted, now);
}

bool rp_stint_settle(rp_stint *stint, rp_connection *connection, rp_time now, rp_error *error) {
    if (stint->stage == RP_STINT_FINISHED) return true;
    rp_pace_ease(&stint->pace, now);
    const bool paused = now - stint->settled_at > longest_pause;
    stint->settled_at = now;
    bool snapshot_ready = stint->snapshot_size && stint->snapshot.size == stint->snapshot_size &&
                          stint->file.size >= stint->snapshot_cursor.offset;
    if (snapshot_ready && !use_snapshot(stint, connection, now, error)) return false;

    const rp_match *confirmed = &stint->rollback.confirmed.match;
    if (stint->stage == RP_STINT_RUNNING && stint->server_tick > confirmed->tick) {
        if (!confirm(stint, stint->server_tick, error)) return false;
        if (confirmed->tick == stint->server_tick &&
            stint->rollback.hashes[confirmed->tick % RP_HASH_HISTORY] == stint->server_hash) {
            stint->agreed_tick = confirmed->tick;
        } else if (now >= stint->may_repair_at) {
            report_desync(stint, connection);
        }
    }
    roll_back(stint, now);
    bool stalled = stint->stage == RP_STINT_LOADING ||
                   !(confirmed->over || rp_rollback_can_advance(&stint->rollback));
    if (paused || (stalled && !stint->halted_at)) {
        stint->halted_at = rp_time_of_stamp(rp_stamp_of(now), now);
        stint->oldest_unsent_at = 0;
    }
    return true;
}

bool rp_stint_is_ticking(const rp_stint *stint) {
    return rp_stint_is_running(stint) && !stint->halted_at &&
           rp_rollback_can_advance(&stint->rollback);
}

bool rp_stint_tick_due(const rp_stint *stint, rp_time now) {
    return rp_stint_is_ticking(stint) && rp_pace_read(&stint->pace, now) >= stint->rollback.tick;
}

void rp_stint_advance(rp_stint *stint, const rp_input *inputs) {
    rp_rollback *rollback = &stint->rollback;
    if (!rp_stint_is_running(stint) || !rp_rollback_can_advance(rollback)) return;
    if (!stint->oldest_unsent_at) {
        stint->oldest_unsent_at = rp_pace_time_of(&stint->pace, rollback->tick);
    }
    int64_t presses_before = rollback->presses;
    stint->changes.size = 0;
    rp_rollback_advance(rollback, inputs, &stint->changes);
    stint->stats->presses_sent += rollback->presses - presses_before;
    rp_outbox_add(&stint->outbox, &stint->header.layout, RP_ITEMS(rp_change, &stint->changes),
                  RP_LENGTH(rp_change, &stint->changes));
}

void rp_stint_send(rp_stint *stint, rp_connection *connection, rp_time now) {
    if (stint->stage == RP_STINT_FINISHED) return;
    rp_time made_at =
        stint->oldest_unsent_at ? rp_clamp(stint->oldest_unsent_at, now - longest_loop, now) : now;
    stint->oldest_unsent_at = 0;
    rp_datagram input = {
        .stamp = rp_stamp_of(made_at), .tick = stint->rollback.tick, .halted = stint->halted_at};
    rp_outbox_send(&stint->outbox, connection, input, now);
}
