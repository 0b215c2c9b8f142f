// Which moment of a replay or a live match is due on screen, in the window and in a page. It reads
// no clock: times are arguments, in seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// A longer wait between two advances means that nobody was looking, and a replay does not skip it.
#define RP_PLAYHEAD_LONGEST_FRAME 0.25

/// The caller sets `held` and `seeking`. The rest changes through the functions.
typedef struct rp_playhead {
    double position; ///< In ticks. The tick on screen is this rounded up.
    double speed;
    uint32_t length;
    bool paused;
    bool growing; ///< The match is still being played.
    bool live;    ///< It stays as near to the newest tick as is smooth.
    bool held;    ///< The viewer is dragging it.
    bool seeking; ///< The tick that is due is still being worked out, so a replay waits.

    double tick_rate, grew_at;
    double cushion; ///< The longest recent wait between two growths: how far back `live` stays.
    uint32_t loop_from, loop_to; ///< The range that it repeats, if `loop_to` is not 0.
} rp_playhead;

void rp_playhead_init(rp_playhead *head, uint32_t tick_rate);

/// Takes in how far the match now goes.
void rp_playhead_extend(rp_playhead *head, uint32_t length, bool growing, double now);

/// Lets `elapsed` pass. Returns how many ticks a second it is now going.
double rp_playhead_advance(rp_playhead *head, double elapsed, double now);

bool rp_playhead_ended(const rp_playhead *head);
/// Whether time passing would move it.
bool rp_playhead_moving(const rp_playhead *head);

/// Where "the previous mark" lies before. While it plays, a mark that was jumped to within the last
/// second of real time is passed over.
double rp_playhead_before(const rp_playhead *head);

// What a viewer can do. `direction` is 1 or -1.

void rp_playhead_seek(rp_playhead *head, double tick);
/// Pauses at `tick`, even if a live match has not been received that far.
void rp_playhead_pause_at(rp_playhead *head, double tick);
/// Plays or pauses. At the end, it plays from the start.
void rp_playhead_toggle(rp_playhead *head);
/// Moves one tick, and pauses.
void rp_playhead_step(rp_playhead *head, int direction);
/// Moves five seconds.
void rp_playhead_skip(rp_playhead *head, int direction);
/// Held to between 0.25 and 32.
void rp_playhead_set_speed(rp_playhead *head, double speed);
/// From now on, playing outside this range leads to its start. An empty range ends that, and so
/// does going live.
void rp_playhead_loop(rp_playhead *head, uint32_t from, uint32_t to);
void rp_playhead_go_live(rp_playhead *head);
/// Goes live if the match is growing.
void rp_playhead_go_to_end(rp_playhead *head);
