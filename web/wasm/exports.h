// All that a page can ask of a game's WebAssembly build. An instance holds one match, which it
// watches or plays, or else it runs the game for a match that the page keeps.
//
// Stored builds must play for ever, so nothing here may change its meaning. docs/build-interface.md
// is the specification, and says what may be added.
#pragma once

#include "core/memory.h"

#include <reprise/game.h>

#ifdef __wasm__
#define RP_EXPORT(name) __attribute__((export_name(#name)))
#else
#define RP_EXPORT(name)
#endif

enum { RP_WEB_INTERFACE = 1 };

typedef enum rp_web_topic {
    RP_TOPIC_GAME,
    RP_TOPIC_MATCH,
    RP_TOPIC_ERROR,  ///< Why the last call that returned false did so.
    RP_TOPIC_REPLAY, ///< The match that is watched, even while it is taken over.
} rp_web_topic;

RP_EXPORT(interface) int rp_web_interface(void);

/// Room for the bytes that the next call takes.
RP_EXPORT(inbox) uint8_t *rp_web_inbox(uint32_t size);

/// JSON. Like every reply, it lasts until the next call.
RP_EXPORT(describe) const rp_bytes *rp_web_describe(rp_web_topic topic);

// Watching.

/// Takes a replay's next bytes, which play as far as `tick` if that is not 0. They may end
/// anywhere.
RP_EXPORT(feed) bool rp_web_feed(uint32_t tick);
RP_EXPORT(seek) void rp_web_seek(uint32_t tick);
/// As rp_timeline_survey().
RP_EXPORT(survey) bool rp_web_survey(uint32_t ticks);
/// Each rp_mark found so far, in order of tick. There can be millions, so they are not JSON.
RP_EXPORT(marks) const rp_bytes *rp_web_marks(void);

// Playing: the player has the first seat, and bots have the others.

/// The inbox holds an int32_t for each match option and each seat option, then the player's name.
RP_EXPORT(start) bool rp_web_start(int mode, int seat_count, uint64_t seed, uint64_t started_at);
/// Goes on from the replay in the inbox, at `tick` or at its last record if that is later.
RP_EXPORT(resume) bool rp_web_resume(uint32_t tick);
/// Gives the player the name in the inbox, as if they had had it from the start.
RP_EXPORT(rename) bool rp_web_rename(void);
/// Sets a button (0 or 1) or an axis.
RP_EXPORT(control) void rp_web_control(int control, int32_t value);
/// Puts the mouse at a point of the last picture.
RP_EXPORT(point) void rp_web_point(float x, float y);
/// Plays one tick. Returns false once the match has ended.
RP_EXPORT(step) bool rp_web_step(void);
/// Ends the match here.
RP_EXPORT(abandon) void rp_web_abandon(void);

// Studying the replay that is watched.

/// As rp_timeline_scores().
RP_EXPORT(scores) const rp_bytes *rp_web_scores(void);
/// As rp_offline_take_over(), with the player's name in the inbox. That match is then played.
RP_EXPORT(take_over) bool rp_web_take_over(uint32_t tick, int seat, bool bots, uint64_t started_at);
/// Forgets that match, and shows the replay again.
RP_EXPORT(end_takeover) void rp_web_end_takeover(void);
/// Draws a seat as a ghost, or none if it is -1. It is of the replay in the inbox or, if that is
/// empty, of the one that is watched.
RP_EXPORT(ghost) bool rp_web_ghost(int seat);

// Playing online: the page keeps the match, and calls the game's functions as a native host does.

RP_EXPORT(descriptor) const rp_game *rp_web_descriptor(void);
/// What the controls and the mouse give for the next tick.
RP_EXPORT(input) const rp_input *rp_web_input(void);
/// Has draw and sound present this view, which must last, in place of the instance's own match.
RP_EXPORT(show) void rp_web_show(const rp_view *view);

// Any of those.

/// The replay so far.
RP_EXPORT(log) const rp_bytes *rp_web_log(void);
/// Where the page writes the names of its player's keys.
RP_EXPORT(keys) rp_keys *rp_web_keys(void);
/// The flattened picture.
RP_EXPORT(draw)
const rp_bytes *rp_web_draw(rp_role role, int follow, float width, float height, float blend);
/// JSON: what the mixer must do now. Unless `audible`, that is to fall silent.
RP_EXPORT(sound) const rp_bytes *rp_web_sound(rp_role role, int follow, bool audible);
