// How a climber runs, jumps and lands. The rules and the bot's foresight both go through this.
#pragma once

#include "tower.h"

enum { TICK_RATE = 60, BODY_WIDTH = 48, BODY_HEIGHT = 52 };

/// Units a second, as fixed-point units a tick.
#define PER_SECOND(speed) (RP_FIXED(speed) / TICK_RATE)

#define GRAVITY (PER_SECOND(5000) / TICK_RATE)
#define JUMP_SPEED PER_SECOND(1400)
#define FAST_JUMP_SPEED PER_SECOND(2800)
#define FAST_JUMP_NEEDS PER_SECOND(840)
#define MAX_RISE_SPEED PER_SECOND(4200)

RP_STATE_BEGIN
typedef struct body {
    rp_fixed x, y; ///< Of the middle of its feet.
    rp_fixed vx, vy;
    int32_t floor; ///< The last that it stood on or jumped from.
    // These count ticks down.
    uint8_t footing; ///< It may still jump, just after running off an edge.
    uint8_t wish;    ///< A press of jump waits for a platform.
    uint8_t fumble;  ///< After a press that met nothing it cannot chain, so mashing does not pay.
    uint8_t standing;
} body;
RP_STATE_END

/// What happened on a tick, as bits.
enum { JUMPED = 1, JUMPED_FAST = 2, CHAINED = 4, LANDED = 8, BOUNCED = 16 };

/// Plays one tick. `steer` is -1, 0 or 1, and `jump` is a new press.
unsigned body_move(body *self, uint64_t tower, int steer, bool jump);

/// The floor whose platform the body is rising through and has not yet jumped from, or -1.
int32_t body_rising_through(const body *self, uint64_t tower);
