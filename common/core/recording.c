#include "core/recording.h"

#include "core/changes.h"
#include "core/descriptor.h"
#include "core/trial.h"

#include <string.h>

enum {
    SECONDS_BETWEEN_HASHES = 5,
    FIRST_TRIAL_ROUNDS = 4, ///< Outlasts a stun or a quick respawn.
    SECONDS_BETWEEN_TRIALS = 5,
    LONGEST_ENDING_SECONDS = 5,
};

static void write_record(rp_recording *recording, rp_record record) {
    record.tick = recording->match.tick;
    rp_log_write(&recording->file, &recording->match.layout, &recording->last_record_tick, &record);
}

static void end(rp_recording *recording, rp_status status) {
    recording->status = status;
    uint64_t hash = status == RP_STATUS_INTERRUPTED ? 0 : rp_match_log_hash(&recording->match);
    write_record(recording, (rp_record){.type = RP_RECORD_END, .status = status, .hash = hash});
}

static bool apply(rp_recording *recording, const rp_record *record) {
    if (recording->status != RP_STATUS_LIVE || !rp_match_apply(&recording->match, record)) {
        return false;
    }
    write_record(recording, *record);
    return true;
}

static void step_to(rp_recording *recording, uint32_t tick) {
    while (recording->match.tick < tick && rp_recording_step(recording)) {
    }
}

bool rp_recording_start(rp_recording *recording, const rp_game *game, const rp_header *header,
                        rp_error *error) {
    *recording = (rp_recording){0};
    if (!rp_match_start(&recording->match, game, header, error)) return false;
    rp_header_write(&recording->file, header);
    return true;
}

bool rp_recording_resume(rp_recording *recording, const rp_game *game, rp_bytes file,
                         const rp_outline *outline, uint32_t tick, rp_error *error) {
    *recording = (rp_recording){.last_record_tick = outline->end.tick};
    if (outline->status != RP_STATUS_LIVE) return rp_fail(error, "the match has already ended");
    if (!rp_replay_run(file, outline, game, &recording->match, error)) return false;
    rp_buffer_append(&recording->file, file.data, outline->end.offset);
    if (recording->match.over) end(recording, RP_STATUS_FINISHED);
    step_to(recording, tick);
    return true;
}

bool rp_recording_rerun(rp_recording *recording, const rp_game *game, rp_bytes file,
                        const rp_outline *outline, uint32_t tick, rp_error *error) {
    rp_header header = outline->header;
    header.rules.version = game->version;
    header.build = rp_game_build(game);
    header.tick_rate = rp_game_tick_rate(game);
    header.layout = rp_layout_of(game, header.rules.seat_count);
    if (!rp_recording_start(recording, game, &header, error)) return false;

    rp_record record;
    rp_log_cursor cursor = {.offset = outline->log_offset};
    while (rp_log_read(file, &outline->header.layout, &cursor, &record) == RP_WIRE_OK &&
           record.tick <= tick) {
        step_to(recording, record.tick);
        rp_recording_repeat(recording, &record);
    }
    step_to(recording, tick);
    return true;
}

void rp_recording_branch(rp_recording *recording, const rp_playback *playback, rp_bytes file,
                         const rp_outline *outline, uint64_t started_at) {
    *recording = (rp_recording){.last_record_tick = playback->cursor.tick};
    rp_match_copy(&recording->match, &playback->match);
    rp_header header = outline->header;
    header.started_at = started_at;
    header.id[0] = header.origin[0] = '\0';
    rp_header_write(&recording->file, &header);
    rp_buffer_append(&recording->file, file.data + outline->log_offset,
                     playback->cursor.offset - outline->log_offset);
}

void rp_recording_free(rp_recording *recording) {
    rp_match_free(&recording->match);
    rp_buffer_free(&recording->file);
    *recording = (rp_recording){0};
}

bool rp_recording_change(rp_recording *recording, rp_change change) {
    rp_match *match = &recording->match;
    if (recording->status != RP_STATUS_LIVE || !rp_match_change(match, change)) return false;
    change.tick = match->tick;
    rp_log_write_change(&recording->file, &match->layout, &recording->last_record_tick, change);
    return true;
}

void rp_recording_set_input(rp_recording *recording, int seat, const rp_input *input) {
    rp_change changes[RP_MAX_CONTROLS];
    rp_input current = recording->match.inputs[seat];
    int count = rp_changes_toward(recording->match.game, &current, input, seat, changes);
    for (int i = 0; i < count; i++) rp_recording_change(recording, changes[i]);
}

static void find_first_name(const rp_recording *recording, int seat, char name[RP_NAME_SIZE]) {
    const rp_bytes file = rp_buffer_bytes(&recording->file);
    rp_header header;
    rp_log_cursor cursor = {0};
    rp_header_read(file, &header, &cursor.offset, &(rp_error){""});
    rp_copy_text(name, RP_NAME_SIZE, header.players[seat].name);
    rp_record record;
    while (!name[0] && rp_log_read(file, &header.layout, &cursor, &record) == RP_WIRE_OK) {
        if (record.type == RP_RECORD_JOIN && record.seat == seat) {
            rp_copy_text(name, RP_NAME_SIZE, record.player.name);
        }
    }
}

bool rp_recording_join(rp_recording *recording, int seat, const rp_player *player) {
    const rp_match *match = &recording->match;
    const char *seated = match->players[seat].name;
    rp_record record = {.type = RP_RECORD_NEWCOMER, .seat = seat, .player = *player};
    if (seated[0] && strcmp(seated, player->name) != 0 &&
        !(rp_player_validate(player, match->game, &(rp_error){""}) && apply(recording, &record))) {
        return false;
    }
    // Builds made by 1.0 skip the newcomer's record, and refuse a join under a second name.
    if (match->attendance[seat].newcomer) find_first_name(recording, seat, record.player.name);
    record.type = RP_RECORD_JOIN;
    return apply(recording, &record);
}

void rp_recording_take_over(rp_recording *recording, int seat, const char *name, bool bot) {
    rp_record record = {.type = RP_RECORD_TAKEOVER, .seat = seat, .player.bot = bot};
    rp_copy_text(record.player.name, sizeof record.player.name, name);
    apply(recording, &record);
}

void rp_recording_repeat(rp_recording *recording, const rp_record *record) {
    if (record->type == RP_RECORD_CHANGE) {
        if (record->control >= recording->match.layout.control_count) return;
        rp_recording_change(recording, rp_record_change(record));
    } else if (record->type != RP_RECORD_DEPARTURE) {
        if (rp_record_is_attendance(record)) apply(recording, record);
    } else if (rp_departure_is_final(record->departure)) {
        rp_recording_leave(recording, record->seat,
                           record->departure.reason == RP_DEPARTURE_REMOVED);
    }
}

void rp_recording_absence(rp_recording *recording, int seat) {
    if (!recording->match.inputs[seat].present) return;
    apply(recording, &(rp_record){.type = RP_RECORD_ABSENCE, .seat = seat});
}

static bool record_departure(rp_recording *recording, int seat, rp_departure departure) {
    const rp_departure known = recording->match.attendance[seat].departure;
    return (departure.reason != known.reason || departure.finished != known.finished) &&
           apply(recording,
                 &(rp_record){.type = RP_RECORD_DEPARTURE, .seat = seat, .departure = departure});
}

bool rp_recording_leave(rp_recording *recording, int seat, bool removed) {
    rp_recording_absence(recording, seat);
    rp_departure departure = recording->match.attendance[seat].departure;
    if (departure.reason == RP_DEPARTURE_REMOVED) return false;
    departure.reason = removed ? RP_DEPARTURE_REMOVED : RP_DEPARTURE_QUIT;
    return record_departure(recording, seat, departure);
}

/// Records whether each player who has just gone had finished. One who had is tried again now and
/// then, since they may only have been waiting for their turn or for the next round.
static void judge_absences(rp_recording *recording) {
    const rp_match *match = &recording->match;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (match->inputs[seat].present || !match->players[seat].name[0]) continue;
        const uint32_t tick_rate = rp_game_tick_rate(match->game);
        const uint32_t away = match->tick - match->attendance[seat].since;
        rp_departure departure = match->attendance[seat].departure;
        if (away && !(departure.finished && away % (SECONDS_BETWEEN_TRIALS * tick_rate) == 0)) {
            continue;
        }
        if (departure.reason == RP_DEPARTURE_NONE) departure.reason = RP_DEPARTURE_AWAY;
        departure.finished = !rp_trial_seat_matters(match, seat, away ? 1 : FIRST_TRIAL_ROUNDS);
        record_departure(recording, seat, departure);
    }
}

bool rp_recording_step(rp_recording *recording) {
    rp_match *match = &recording->match;
    if (recording->status != RP_STATUS_LIVE) return false;
    judge_absences(recording);
    rp_match_step(match);
    uint32_t tick_rate = rp_game_tick_rate(match->game);
    if (match->over) {
        end(recording, match->faulted ? RP_STATUS_INTERRUPTED : RP_STATUS_FINISHED);
    } else if (match->tick == rp_tick_limit(tick_rate)) {
        end(recording, RP_STATUS_ABANDONED);
    } else if (match->tick % (SECONDS_BETWEEN_HASHES * tick_rate) == 0) {
        write_record(recording,
                     (rp_record){.type = RP_RECORD_HASH, .hash = rp_match_log_hash(match)});
    }
    return recording->status == RP_STATUS_LIVE;
}

void rp_recording_abandon(rp_recording *recording) {
    const rp_match *match = &recording->match;
    if (recording->status != RP_STATUS_LIVE) return;
    judge_absences(recording);
    bool anyone_present = false, anyone_finished = false;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        const rp_departure departure = match->attendance[seat].departure;
        if (departure.reason == RP_DEPARTURE_AWAY) rp_recording_leave(recording, seat, false);
        anyone_present |= match->inputs[seat].present;
        anyone_finished |= departure.finished;
    }
    const uint32_t ending = LONGEST_ENDING_SECONDS * rp_game_tick_rate(match->game);
    if (!anyone_present && anyone_finished && rp_trial_ends(match, ending)) {
        step_to(recording, match->tick + ending);
    }
    if (recording->status == RP_STATUS_LIVE) end(recording, RP_STATUS_ABANDONED);
}

void rp_recording_interrupt(rp_recording *recording) {
    if (recording->status == RP_STATUS_LIVE) end(recording, RP_STATUS_INTERRUPTED);
}
