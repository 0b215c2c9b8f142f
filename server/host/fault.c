// Ending a match whose game has crashed or hung, or keeps the other matches waiting.
#include "guard/guard.h"
#include "host/state.h"
#include "sys/logger.h"

/// A match may keep the others waiting this long in all. Each tick forgives a part of its length.
static const rp_time max_overtime = 500 * RP_MILLISECOND;
enum { FORGIVEN_PART = 16 };

void rp_fault_checkpoint(rp_bout *bout) {
    bout->checkpoint.size = 0;
    rp_wire wire = rp_wire_writer(&bout->checkpoint);
    rp_wire_match(&wire, &bout->recording.match);
    bout->checkpoint_cursor =
        (rp_log_cursor){bout->recording.file.size, bout->recording.last_record_tick};
}

/// A stopped update leaves the state half changed, and the results must be those of the log.
static void restore_state(rp_bout *bout) {
    rp_recording *recording = &bout->recording;
    const uint32_t end = recording->match.tick;
    rp_playback playback = {recording->match, bout->checkpoint_cursor};
    playback.match.faulted = false;
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&bout->checkpoint));
    rp_wire_match(&wire, &playback.match);
    rp_error unused;
    rp_playback_run(&playback, rp_buffer_bytes(&recording->file), end, &unused);
    rp_playback_take_rest(&playback, rp_buffer_bytes(&recording->file), &unused);
    recording->match = playback.match;
}

static void end_match(rp_room *room, const char *cause) {
    rp_bout *bout = room->bout;
    rp_say(RP_ERROR, "match %s of %s is interrupted at tick %u: %s", bout->label.text,
           room->game->name, bout->recording.match.tick, cause);
    rp_recording_interrupt(&bout->recording);
    bout->recording.status = RP_STATUS_INTERRUPTED; // Even if it had ended: it has no results.
}

bool rp_fault_check(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    const rp_time overtime = rp_guard_take_overtime();
    if (overtime || bout->overtime) {
        const rp_time forgiven = RP_SECOND / FORGIVEN_PART / bout->tick_rate;
        bout->overtime = rp_max(0, bout->overtime + overtime - forgiven);
    }
    const bool too_slow = bout->overtime > max_overtime;
    rp_error fault;
    if (rp_guard_take_fault(&fault)) {
        end_match(room, fault.message);
        if (bout->recording.match.faulted && bout->checkpoint.size) restore_state(bout);
    } else if (too_slow && rp_bout_is_live(bout) && rp_room_count(host) > 1) {
        end_match(room, "update is too slow, and holds up the other matches");
    } else {
        bout->overtime = rp_min(bout->overtime, max_overtime);
        return overtime == 0;
    }
    if (too_slow) rp_quota_count_stall(host, room->game);
    bout->overtime = 0;
    return false;
}
