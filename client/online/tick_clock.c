#include "online/tick_clock.h"

#include <math.h>

static const double margin_ticks = 1.25;
static const rp_time sample_lifetime = 3 * RP_SECOND;
enum { FEWEST_SAMPLES = 4, SAMPLES_THAT_SET_THE_CLOCK = 2 };

// Shares of real time. Being behind makes presses late, so it is made up faster.
static const double gentle_slew = 0.03, slowing_slew = 0.08, hurrying_slew = 0.15;
static const double small_error_ticks = 1.5, hopeless_error_ticks = 45;

rp_tick_clock rp_tick_clock_start(uint32_t tick_rate, int32_t server_tick, rp_time round_trip,
                                  rp_time now) {
    rp_tick_clock clock = {.ticks_per_microsecond = (double)tick_rate / RP_SECOND, .eased_at = now};
    clock.offset = clock.target =
        server_tick + (double)(round_trip - now) * clock.ticks_per_microsecond + margin_ticks;
    return clock;
}

/// The slowest recent trip but one, so that a lone straggler does not move the clock.
static double slow_trip(const rp_tick_clock *clock, rp_time now) {
    double slowest = -INFINITY, second = -INFINITY;
    int taken = 0;
    for (; taken < RP_TICK_CLOCK_SAMPLES && taken < clock->sample_count; taken++) {
        int at = (int)((clock->sample_count - 1 - taken) % RP_TICK_CLOCK_SAMPLES);
        if (taken >= FEWEST_SAMPLES && now - clock->samples[at].sent_at > sample_lifetime) break;
        second = fmax(second, fmin(slowest, clock->samples[at].offset));
        slowest = fmax(slowest, clock->samples[at].offset);
    }
    return taken > 1 ? second : slowest;
}

void rp_tick_clock_sample(rp_tick_clock *clock, rp_time sent_at, int32_t landing_tick, float loss) {
    int at = (int)(clock->sample_count++ % RP_TICK_CLOCK_SAMPLES);
    clock->samples[at].sent_at = sent_at;
    clock->samples[at].offset = landing_tick - (double)sent_at * clock->ticks_per_microsecond;
    // Where much is lost, fewer of the slow trips are seen.
    clock->target = slow_trip(clock, sent_at) + margin_ticks + 2 * loss;
    if (clock->sample_count <= SAMPLES_THAT_SET_THE_CLOCK ||
        fabs(clock->target - clock->offset) > hopeless_error_ticks) {
        clock->offset = clock->target;
    }
}

void rp_tick_clock_ease(rp_tick_clock *clock, rp_time now) {
    double error = clock->target - clock->offset;
    double slew = fabs(error) < small_error_ticks ? gentle_slew
                  : error > 0                     ? hurrying_slew
                                                  : slowing_slew;
    double most = (double)(now - clock->eased_at) * clock->ticks_per_microsecond * slew;
    clock->offset += fmax(-most, fmin(most, error));
    clock->eased_at = now;
}

double rp_tick_clock_read(const rp_tick_clock *clock, rp_time now) {
    return (double)now * clock->ticks_per_microsecond + clock->offset;
}

rp_time rp_tick_clock_time_of(const rp_tick_clock *clock, uint32_t tick) {
    return (rp_time)ceil((tick - clock->offset) / clock->ticks_per_microsecond);
}
