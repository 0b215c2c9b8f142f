// A match that is being played and written down: on the server, offline, or in a browser.
#pragma once

#include "core/replay.h"

/// Read the fields freely; change them through the functions.
typedef struct rp_recording {
    rp_match match;
    rp_buffer file; ///< The replay so far. It only ever grows.
    uint32_t last_record_tick;
    rp_status status;
    uint64_t spare[8];
} rp_recording;

bool rp_recording_start(rp_recording *recording, const rp_game *game, const rp_header *header,
                        rp_error *error);

/// Goes on with an outlined file that has no end, from `tick` or from its last record if that is
/// later. Fails as rp_replay_run() does. The recording may turn out to be finished.
bool rp_recording_resume(rp_recording *recording, const rp_game *game, rp_bytes file,
                         const rp_outline *outline, uint32_t tick, rp_error *error);

/// Plays the inputs of an outlined file afresh up to `tick`, on a game whose rules may have
/// changed. Hashes are recorded anew, and what the game can no longer take is left out.
bool rp_recording_rerun(rp_recording *recording, const rp_game *game, rp_bytes file,
                        const rp_outline *outline, uint32_t tick, rp_error *error);

/// Begins a new replay that is `file` as far as `playback` has read it, and goes on from there. It
/// is no server's match, so it has no id.
void rp_recording_branch(rp_recording *recording, const rp_playback *playback, rp_bytes file,
                         const rp_outline *outline, uint64_t started_at);

/// Leaves it zeroed. Safe on a zeroed recording, and after a failure to start.
void rp_recording_free(rp_recording *recording);

// These apply at the current tick. They record nothing that the match refuses or once it has ended.

bool rp_recording_change(rp_recording *recording, rp_change change);
void rp_recording_set_input(rp_recording *recording, int seat, const rp_input *input);

/// A player takes an empty seat, comes back to their own, or takes over one that was left for good.
/// The last is a newcomer: the seat's results become theirs, less what it had scored. They carry on
/// from the seat's state, so offer a seat that was never taken first.
bool rp_recording_join(rp_recording *recording, int seat, const rp_player *player);

/// Gives a present player's seat, with all that it has scored, to `name`. This makes the replay a
/// derived one.
void rp_recording_take_over(rp_recording *recording, int seat, const char *name, bool bot);

/// Does what a record of another log did, if the match can take it. Hashes, the end and whether an
/// absent player had finished are this recording's own to find.
void rp_recording_repeat(rp_recording *recording, const rp_record *record);

/// The seat's player is away, and may come back.
void rp_recording_absence(rp_recording *recording, int seat);

/// The seat's player has gone for good: they quit or their seat's hold ran out, or else they were
/// `removed`. Records their absence too, unless they were away already. False if the seat is empty
/// or they had already left so.
bool rp_recording_leave(rp_recording *recording, int seat, bool removed);

/// Plays one tick. Returns false once the recording has its end record.
bool rp_recording_step(rp_recording *recording);

/// Ends a match that the game has not ended. If its players have all gone, one of them had finished
/// and the game was about to end it, it is played to that end instead.
void rp_recording_abandon(rp_recording *recording);
/// The same for one that cannot go on. Its end record has no hash.
void rp_recording_interrupt(rp_recording *recording);
