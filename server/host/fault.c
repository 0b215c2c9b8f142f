// Ending a match whose game has crashed or hung, or keeps the other matches waiting.
#include "guard/guard.h"
#include "host/state.h"
#include "sys/logger.h"

#include <string.h>

/// A match may keep the others waiting this long in all. Each tick forgives a part of its length.
static const rp_time max_overtime = 500 * RP_MILLISECOND;
enum { FORGIVEN_PART = 16 };

void rp_fault_checkpoint(rp_hosted_match *hosted) {
    hosted->checkpoint.size = 0;
    if (hosted->recording.match.game->sandbox) return; // A trap leaves its state as it was.
    rp_wire wire = rp_wire_writer(&hosted->checkpoint);
    rp_wire_match(&wire, &hosted->recording.match);
    hosted->checkpoint_cursor =
        (rp_log_cursor){hosted->recording.file.size, hosted->recording.last_record_tick};
}

/// A stopped update leaves the state half changed, and the results must be those of the log.
static void restore_state(rp_hosted_match *hosted) {
    rp_recording *recording = &hosted->recording;
    const uint32_t end = recording->match.tick;
    rp_playback playback = {recording->match, hosted->checkpoint_cursor};
    playback.match.faulted = false;
    memset(playback.match.state, 0, rp_match_size(&playback.match)); // The seats may be spoilt too.
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&hosted->checkpoint));
    rp_wire_match(&wire, &playback.match);
    rp_error unused;
    rp_playback_run(&playback, rp_buffer_bytes(&recording->file), end, &unused);
    rp_playback_take_rest(&playback, rp_buffer_bytes(&recording->file), &unused);
    recording->match = playback.match;
}

static void end_match(rp_room *room, const char *cause) {
    rp_hosted_match *hosted = room->hosted;
    rp_say(RP_ERROR, "match %s of %s is interrupted at tick %u: %s", hosted->label.text,
           room->game->name, hosted->recording.match.tick, cause);
    rp_recording_interrupt(&hosted->recording);
    hosted->recording.status = RP_STATUS_INTERRUPTED; // Even if it had ended: it has no results.
}

bool rp_fault_check(rp_host *host, rp_room *room) {
    rp_hosted_match *hosted = room->hosted;
    const rp_time overtime = rp_guard_take_overtime();
    if (overtime || hosted->overtime) {
        const rp_time forgiven = RP_SECOND / FORGIVEN_PART / hosted->tick_rate;
        hosted->overtime = rp_max(0, hosted->overtime + overtime - forgiven);
    }
    const bool too_slow = hosted->overtime > max_overtime;
    rp_error fault;
    if (rp_guard_take_fault(&fault)) {
        end_match(room, fault.message);
        if (hosted->recording.match.faulted && hosted->checkpoint.size) restore_state(hosted);
    } else if (too_slow && rp_hosted_match_is_live(hosted) && rp_room_count(host) > 1) {
        end_match(room, "update is too slow, and holds up the other matches");
    } else {
        hosted->overtime = rp_min(hosted->overtime, max_overtime);
        return overtime == 0;
    }
    if (too_slow) rp_quota_count_stall(host, room->game);
    hosted->overtime = 0;
    return false;
}
