// A player's clock. It runs just far enough ahead of the server's that a change, and one repeat of
// it, arrive in time for their tick.
//
// Each echo says on which tick a datagram sent at some moment could first land. That does not
// depend on how the clock was set, so there is no feedback to oscillate.
#pragma once

#include "sys/clock.h"

enum { RP_PACE_SAMPLES = 16 };

typedef struct rp_pace {
    double ticks_per_microsecond;
    double offset; ///< The clock reads `now * ticks_per_microsecond + offset`.
    double target; ///< What `offset` eases toward.
    rp_time eased_at;
    struct {
        rp_time sent_at;
        double offset;
    } samples[RP_PACE_SAMPLES];
    int64_t sample_count;
} rp_pace;

/// A first guess, from the server's tick in a message that has just come.
rp_pace rp_pace_start(uint32_t tick_rate, int32_t server_tick, rp_time round_trip, rp_time now);

void rp_pace_sample(rp_pace *pace, rp_time sent_at, int32_t landing_tick);

/// Moves the clock toward its target, too gently to be seen.
void rp_pace_ease(rp_pace *pace, rp_time now);

/// Tick n is due once this reaches n.
double rp_pace_read(const rp_pace *pace, rp_time now);
rp_time rp_pace_time_of(const rp_pace *pace, uint32_t tick);
