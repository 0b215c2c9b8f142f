// A copy of a match at one moment, which the model hands to the display and to audio.
#pragma once

#include "core/offline.h"
#include "core/playhead.h"
#include "managers/manager.h"
#include "online/client.h"
#include "ui/canvas.h"

/// A match and a view of it that points nowhere but here.
typedef struct rp_match_snapshot {
    rp_match match;
    rp_view view;
    const char *names[RP_MAX_SEATS];
    rp_buffer other_states;
} rp_match_snapshot;

typedef struct rp_frame {
    rp_match_snapshot snapshot;
    rp_match_snapshot ghost; ///< Zeroed if there is none.
    rp_time made_at;
    float ticks_per_second; ///< How fast it moves on from `made_at`; 0 if it stands still.
    bool silent;
    bool ended;                       ///< A match that is being played has its result.
    int people, seats[RP_MAX_PEOPLE]; ///< Of those who play it at this computer.
    rp_client_stats network;
    rp_playhead playhead;
    rp_waiting_notice waiting; ///< Why a live match stands still, if it does.
    bool has_mark;
    rp_mark mark; ///< The last that playback has passed.
} rp_frame;

rp_frame *rp_frame_create(const rp_match *match, const rp_view *view, rp_time now);
/// Takes an rp_frame, or NULL.
void rp_frame_destroy(void *frame);

/// Copies `match`, and all that `view` points to, into a zeroed snapshot.
void rp_match_snapshot_take(rp_match_snapshot *snapshot, const rp_match *match,
                            const rp_view *view);

/// Takes over the frame.
void rp_emit_frame(rp_bus *bus, rp_frame *frame);

/// The game's picture at the canvas's time, with the ghost over it. `keys` has an item for each of
/// the frame's people, or is NULL for a picture with no prompts.
void rp_draw_frame(rp_canvas *canvas, rp_rect area, const rp_frame *frame, const rp_keys *keys);
