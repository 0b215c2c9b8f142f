// Fixed-rate steps that keep up with real time, however rarely they are asked for.
#pragma once

#include "sys/clock.h"

#include <stdbool.h>

typedef struct rp_timer {
    uint32_t rate; ///< Steps a second.
    rp_time origin;
    int64_t steps;   ///< Taken since `origin`.
    rp_time elapsed; ///< The time that all its steps stand for.
    float fps;       ///< Frames a second, lately.
    rp_time counting_since;
    int frames;
} rp_timer;

rp_timer rp_timer_start(uint32_t rate, rp_time now);

/// Takes one step if one is due: `while (rp_timer_step(&timer, now)) update();`. A gap of over a
/// second, such as a computer's sleep, is skipped and not caught up with.
bool rp_timer_step(rp_timer *timer, rp_time now);

rp_time rp_timer_next_step(const rp_timer *timer);

/// How far `now` is from the last step (0) to the next (1).
float rp_timer_blend(const rp_timer *timer, rp_time now);

void rp_timer_count_frame(rp_timer *timer, rp_time now);
