#include "online/pace.h"

#include <math.h>

static const double margin_ticks = 1.25;
static const rp_time sample_lifetime = 3 * RP_SECOND;
enum { FEWEST_SAMPLES = 4, SAMPLES_THAT_SET_THE_CLOCK = 2 };

// Shares of real time. Being behind makes presses late, so it is made up faster.
static const double gentle_slew = 0.03, slowing_slew = 0.08, hurrying_slew = 0.15;
static const double small_error_ticks = 1.5, hopeless_error_ticks = 45;

rp_pace rp_pace_start(uint32_t tick_rate, int32_t server_tick, rp_time round_trip, rp_time now) {
    rp_pace pace = {.ticks_per_microsecond = (double)tick_rate / RP_SECOND, .eased_at = now};
    pace.offset = pace.target =
        server_tick + (double)(round_trip - now) * pace.ticks_per_microsecond + margin_ticks;
    return pace;
}

/// The slowest recent trip but one, so that a lone straggler does not move the clock.
static double slow_trip(const rp_pace *pace, rp_time now) {
    double slowest = -INFINITY, second = -INFINITY;
    int taken = 0;
    for (; taken < RP_PACE_SAMPLES && taken < pace->sample_count; taken++) {
        int at = (int)((pace->sample_count - 1 - taken) % RP_PACE_SAMPLES);
        if (taken >= FEWEST_SAMPLES && now - pace->samples[at].sent_at > sample_lifetime) break;
        second = fmax(second, fmin(slowest, pace->samples[at].offset));
        slowest = fmax(slowest, pace->samples[at].offset);
    }
    return taken > 1 ? second : slowest;
}

void rp_pace_sample(rp_pace *pace, rp_time sent_at, int32_t landing_tick) {
    int at = (int)(pace->sample_count++ % RP_PACE_SAMPLES);
    pace->samples[at].sent_at = sent_at;
    pace->samples[at].offset = landing_tick - (double)sent_at * pace->ticks_per_microsecond;
    pace->target = slow_trip(pace, sent_at) + margin_ticks;
    if (pace->sample_count <= SAMPLES_THAT_SET_THE_CLOCK ||
        fabs(pace->target - pace->offset) > hopeless_error_ticks) {
        pace->offset = pace->target;
    }
}

void rp_pace_ease(rp_pace *pace, rp_time now) {
    double error = pace->target - pace->offset;
    double slew = fabs(error) < small_error_ticks ? gentle_slew
                  : error > 0                     ? hurrying_slew
                                                  : slowing_slew;
    double most = (double)(now - pace->eased_at) * pace->ticks_per_microsecond * slew;
    pace->offset += fmax(-most, fmin(most, error));
    pace->eased_at = now;
}

double rp_pace_read(const rp_pace *pace, rp_time now) {
    return (double)now * pace->ticks_per_microsecond + pace->offset;
}

rp_time rp_pace_time_of(const rp_pace *pace, uint32_t tick) {
    return (rp_time)ceil((tick - pace->offset) / pace->ticks_per_microsecond);
}
