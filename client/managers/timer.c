#include "managers/timer.h"

#include <reprise/fixed.h>

static const rp_time longest_gap = RP_SECOND, counting_time = RP_SECOND / 2;

rp_timer rp_timer_start(uint32_t rate, rp_time now) {
    return (rp_timer){.rate = rate, .origin = now, .counting_since = now};
}

rp_time rp_timer_next_step(const rp_timer *timer) {
    return timer->origin + (timer->steps + 1) * RP_SECOND / timer->rate;
}

bool rp_timer_step(rp_timer *timer, rp_time now) {
    rp_time lateness = now - rp_timer_next_step(timer);
    if (lateness < 0) return false;
    if (lateness > longest_gap) timer->origin += lateness;
    timer->elapsed = ++timer->steps * RP_SECOND / timer->rate;
    return true;
}

float rp_timer_blend(const rp_timer *timer, rp_time now) {
    rp_time left = rp_clamp((rp_timer_next_step(timer) - now) * timer->rate, 0, RP_SECOND);
    return 1 - (float)left / RP_SECOND;
}

void rp_timer_count_frame(rp_timer *timer, rp_time now) {
    timer->frames++;
    if (now - timer->counting_since < counting_time) return;
    timer->fps = (float)timer->frames * RP_SECOND / (float)(now - timer->counting_since);
    timer->counting_since = now;
    timer->frames = 0;
}
