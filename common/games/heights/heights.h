// Heights: a race up an endless tower. Each climber has a scroll of their own to stay above.
#pragma once

#include "body.h"

enum { LEFT, RIGHT, JUMP };
enum { CLASSIC, FIXED };
enum { BEST_COMBO, JUMPS, LONGEST_CLIMB };
enum { MARK_FELL, MARK_COMBO, MARK_MILESTONE };

enum {
    MAX_CLIMBERS = 8,
    VIEW_HEIGHT = 1000,
    HEADROOM = 250, ///< The scroll keeps a climber at least this far below the top of the view.
    SCROLL_STARTS_AT = 750,
    MILESTONE_FLOORS = 100,
    TRAIL_STEPS = 12,

    /// A scroll starts by then wherever its climber is, so that every match ends.
    PATIENCE_TICKS = 60 * TICK_RATE,
    /// For how long, in all, a climber and their scroll wait for a player who is away.
    WAIT_TICKS = 45 * TICK_RATE,
    /// The wait goes on this long after they are back, or until they press something.
    READY_TICKS = 2 * TICK_RATE,
    /// A fall is shown for this long before the match ends or the camera moves on.
    FAREWELL_TICKS = 50,
};

RP_STATE_BEGIN
typedef struct trail_step {
    int16_t x, y;
} trail_step;

typedef struct climber {
    body body;
    rp_fixed scroll; ///< The height of the bottom of their view.
    int32_t scrolling;
    int32_t best_floor;
    int32_t combo, best_combo; ///< Jumps in a row without landing.
    int32_t jumps;
    int32_t wait_left, ready_left;
    /// How many updates the match had had just after each of these last happened; 0 for never.
    uint32_t out_at, jumped_at, landed_at, bounced_at, milestone_at;
    int32_t jump_x, jump_floor;
    uint32_t jump_events;
    uint32_t moves;                ///< Ticks played, waits aside.
    trail_step trail[TRAIL_STEPS]; ///< How far each of the latest moves went, in a ring.
} climber;

typedef struct heights {
    uint64_t seed; ///< The match's own, which gives the bots their characters in either mode.
    uint64_t tower;
    uint32_t ticks;
    int16_t climber_count;
    int16_t spotlight; ///< The seat shown to those who are out.
    rp_marks marks;
    climber climbers[MAX_CLIMBERS];
} heights;
RP_STATE_END

/// Where a running scroll will be a tick later, given its climber's height.
rp_fixed scroll_after(rp_fixed scroll, rp_fixed height);

static inline bool has_fallen(const body *self, rp_fixed scroll) {
    return self->y + RP_FIXED(BODY_HEIGHT) < scroll;
}

/// Whether the climber is out, and the moment for showing that has passed.
static inline bool is_gone(const heights *world, const climber *self) {
    return self->out_at && world->ticks - self->out_at >= FAREWELL_TICKS;
}

/// The seat to show to someone who follows `seat`, or RP_FOLLOW_ALL.
static inline int seat_on_show(const heights *world, int seat) {
    return seat < 0 || is_gone(world, &world->climbers[seat]) ? world->spotlight : seat;
}

void heights_draw(const void *state, const rp_view *view, rp_scene *scene);
void heights_sound(const void *state, const rp_view *view, rp_sounds *wanted);
