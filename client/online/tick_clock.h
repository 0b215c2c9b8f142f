// A player's clock. It runs just far enough ahead of the server's that a change, and one repeat of
// it, arrive in time for their tick.
//
// Each echo says on which tick a datagram sent at some moment could first land. That does not
// depend on how the clock was set, so there is no feedback to oscillate.
#pragma once

#include "core/time.h"

enum { RP_TICK_CLOCK_SAMPLES = 16 };

typedef struct rp_tick_clock {
    double ticks_per_microsecond;
    double offset; ///< The clock reads `now * ticks_per_microsecond + offset`.
    double target; ///< What `offset` eases toward.
    rp_time eased_at;
    struct {
        rp_time sent_at;
        double offset;
    } samples[RP_TICK_CLOCK_SAMPLES];
    int64_t sample_count;
} rp_tick_clock;

/// A first guess, from the server's tick in a message that has just come.
rp_tick_clock rp_tick_clock_start(uint32_t tick_rate, int32_t server_tick, rp_time round_trip,
                                  rp_time now);

void rp_tick_clock_sample(rp_tick_clock *clock, rp_time sent_at, int32_t landing_tick, float loss);

/// Moves the clock toward its target, too gently to be seen.
void rp_tick_clock_ease(rp_tick_clock *clock, rp_time now);

/// Tick n is due once this reaches n.
double rp_tick_clock_read(const rp_tick_clock *clock, rp_time now);
rp_time rp_tick_clock_time_of(const rp_tick_clock *clock, uint32_t tick);
