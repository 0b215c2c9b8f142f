#include "core/playhead.h"

#include <assert.h>
#include <math.h>

static const double slowest = 0.25, fastest = 32, skip_seconds = 5, longest_cushion = 0.5;
/// Further behind a live match than this many seconds, it jumps instead of hurrying.
static const double longest_lag = 0.5;

void rp_playhead_init(rp_playhead *head, uint32_t tick_rate) {
    assert(tick_rate > 0);
    *head = (rp_playhead){.speed = 1, .tick_rate = tick_rate, .cushion = 0.1};
}

void rp_playhead_extend(rp_playhead *head, uint32_t length, bool growing, double now) {
    if (length > head->length) {
        double wait = now - head->grew_at;
        if (head->length && wait < longest_cushion) head->cushion = fmax(wait, head->cushion * 0.9);
        head->grew_at = now;
    }
    head->length = length;
    head->growing = growing;
    if (!growing) head->position = fmin(head->position, length);
}

/// The speed that closes on the live moment.
static double keep_up(rp_playhead *head, double elapsed, double now) {
    double spare = fmax(0, head->cushion * 1.2 - (now - head->grew_at));
    double target = head->length - spare * head->tick_rate;
    double lag = (target - head->position) / head->tick_rate - elapsed;
    if (lag <= longest_lag) return fmax(0.5, 1 + 3 * lag);
    head->position = target - elapsed * head->tick_rate;
    return 1;
}

/// A loop shows its last tick, and then its first.
static double position_after(const rp_playhead *head, double ticks) {
    if (!head->loop_to) return head->position + ticks;
    bool inside = head->position >= head->loop_from && head->position < head->loop_to;
    return inside ? fmin(head->position + ticks, head->loop_to) : head->loop_from;
}

double rp_playhead_advance(rp_playhead *head, double elapsed, double now) {
    assert(elapsed >= 0);
    if (head->paused || head->held || (head->seeking && !head->live)) return 0;
    elapsed = fmin(elapsed, RP_PLAYHEAD_LONGEST_FRAME);
    double pace = head->tick_rate * (head->live ? keep_up(head, elapsed, now) : head->speed);
    head->position = fmin(position_after(head, elapsed * pace), head->length);
    bool caught_up = head->length - head->position <= head->cushion * head->tick_rate;
    if (head->growing && caught_up && !head->loop_to && head->speed >= 1) {
        head->live = true;
        head->speed = 1;
    }
    return rp_playhead_moving(head) ? pace : 0;
}

static bool will_repeat(const rp_playhead *head) {
    return head->loop_to && head->position >= head->loop_to;
}

bool rp_playhead_ended(const rp_playhead *head) {
    return !head->growing && head->position >= head->length && !will_repeat(head);
}

bool rp_playhead_moving(const rp_playhead *head) {
    return !head->paused && !head->held && (head->position < head->length || will_repeat(head));
}

double rp_playhead_before(const rp_playhead *head) {
    return head->position - (rp_playhead_moving(head) ? head->speed * head->tick_rate : 0);
}

void rp_playhead_seek(rp_playhead *head, double tick) {
    head->position = fmin(fmax(round(tick), 0), head->length);
    head->live = false;
}

void rp_playhead_pause_at(rp_playhead *head, double tick) {
    head->position = head->growing ? tick : fmin(tick, head->length);
    head->paused = true;
}

void rp_playhead_toggle(rp_playhead *head) {
    bool ended = rp_playhead_ended(head);
    head->paused = !head->paused && !ended;
    rp_playhead_seek(head, ended ? 0 : ceil(head->position));
}

void rp_playhead_step(rp_playhead *head, int direction) {
    head->paused = true;
    rp_playhead_seek(head, ceil(head->position) + direction);
}

void rp_playhead_skip(rp_playhead *head, int direction) {
    rp_playhead_seek(head, ceil(head->position) + direction * skip_seconds * head->tick_rate);
}

void rp_playhead_set_speed(rp_playhead *head, double speed) {
    head->speed = fmin(fmax(speed, slowest), fastest);
    head->live = false;
}

void rp_playhead_loop(rp_playhead *head, uint32_t from, uint32_t to) {
    head->loop_from = from < to ? from : 0;
    head->loop_to = from < to ? to : 0;
    head->live &= !head->loop_to;
}

void rp_playhead_go_live(rp_playhead *head) {
    rp_playhead_loop(head, 0, 0);
    rp_playhead_seek(head, head->length - head->cushion * head->tick_rate);
    head->live = true;
    head->paused = false;
    head->speed = 1;
}

void rp_playhead_go_to_end(rp_playhead *head) {
    if (head->growing) {
        rp_playhead_go_live(head);
    } else {
        rp_playhead_seek(head, head->length);
    }
}
