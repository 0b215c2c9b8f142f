// The bot imagines a few plans with the real physics and follows the best. It thinks again from the
// state after every landing and chain, so a prediction that is taken back costs it little.
#include "bot.h"

#include "heights.h"

#define TOO_FAST_TO_AIM PER_SECOND(2400)

enum {
    PLANS_TRIED = 12,
    FORESIGHT_TICKS = 110,
    RETHINK_TICKS = 20,
    STEER_REST_TICKS = 9,
    JUMP_REST_TICKS = 16,
    JUMP_HELD_TICKS = 6,
    TICK_COST = 4, ///< The height that a tick is worth.
    DOOM = -100000,
};

/// Moves the hands one tick along the plan. Returns whether they press jump.
static bool follow(plan *course, hands *keys, const body *self, uint64_t tower) {
    int32_t wanted = course->turn_in-- > 0 ? course->steer : course->then_steer;
    if (keys->steer_rest) keys->steer_rest--;
    if (keys->jump_rest) keys->jump_rest--;
    if (wanted != keys->steer && !keys->steer_rest) {
        keys->steer = wanted;
        keys->steer_rest = STEER_REST_TICKS;
    }
    bool due = course->jump_in-- <= 0;
    if (keys->jump_rest) return false;
    bool jump = self->footing ? due
                              : course->chain && self->vy < TOO_FAST_TO_AIM &&
                                    body_rising_through(self, tower) >= 0;
    if (jump) keys->jump_rest = JUMP_REST_TICKS;
    return jump;
}

/// A landing is worth its height, and more with the speed for a fast jump or room to spare.
static int32_t landing_worth(const body *self, uint64_t tower) {
    platform slab = tower_platform(tower, self->floor);
    int32_t stops_at = rp_fixed_floor(self->x + 3 * self->vx);
    int64_t room = rp_min(stops_at - slab.left, slab.right - stops_at);
    return (int32_t)rp_clamp(room, -80, 30) + (rp_abs(self->vx) > FAST_JUMP_NEEDS ? 120 : 0);
}

/// A chain is worth much of the height that it promises, if there is somewhere to come down.
static int32_t chain_worth(const body *self, uint64_t tower) {
    const rp_fixed rise = self->vy * self->vy / (2 * GRAVITY);
    const int32_t summit = floor_under(self->y + rise);
    for (int32_t floor = summit; floor > summit - 3; floor--) {
        if (tower_platform(tower, floor).kind != NO_PLATFORM) return rp_fixed_floor(rise) * 2 / 3;
    }
    return -VIEW_HEIGHT;
}

/// Roughly the height that a plan gains.
static int32_t imagine(plan course, hands keys, const climber *from, uint64_t tower) {
    body self = from->body;
    rp_fixed scroll = from->scroll;
    for (int32_t tick = 0; tick < FORESIGHT_TICKS; tick++) {
        bool jump = follow(&course, &keys, &self, tower);
        unsigned events = body_move(&self, tower, keys.steer, jump);
        if (from->scrolling) scroll = scroll_after(scroll, self.y);
        if (has_fallen(&self, scroll)) return DOOM + tick;
        if (!(events & (LANDED | CHAINED))) continue;
        int32_t gain = rp_fixed_floor(self.y - from->body.y) - tick * TICK_COST;
        return gain + (events & LANDED ? landing_worth(&self, tower) : chain_worth(&self, tower));
    }
    return DOOM / 2;
}

static plan invent(rp_random *random, const body *self, bool chain) {
    plan course = {.chain = chain};
    course.steer = rp_random_between(random, -1, 1);
    course.turn_in = rp_random_between(random, STEER_REST_TICKS, 40);
    course.then_steer = rp_random_between(random, -1, 1);
    if (self->footing) course.jump_in = rp_random_between(random, -8, 36);
    return course;
}

static void think(bot_memory *mind, const climber *self, uint64_t tower) {
    bool chain = rp_random_below(&mind->random, 100) < mind->daring;
    mind->plan.chain = chain;
    int32_t best = imagine(mind->plan, mind->hands, self, tower);
    const int32_t bad = self->body.standing ? 0 : -FLOOR_HEIGHT;
    // It tries harder, and anything, when all that it has thought of so far ends badly.
    for (int i = 0; i < PLANS_TRIED || (best < bad && i < 4 * PLANS_TRIED); i++) {
        plan course = invent(&mind->random, &self->body, chain || i >= PLANS_TRIED);
        int32_t worth = imagine(course, mind->hands, self, tower);
        if (worth <= best) continue;
        best = worth;
        mind->plan = course;
    }
    mind->rethink_in = RETHINK_TICKS;
}

static void choose_character(bot_memory *mind, uint64_t seed, int seat) {
    mind->random.state = seed * MAX_CLIMBERS + (uint64_t)seat;
    mind->stamina = rp_random_between(&mind->random, 60, 130) * TICK_RATE;
    mind->daring = rp_random_between(&mind->random, 10, 50);
    mind->lapse = rp_random_between(&mind->random, 20, 60);
}

/// Lapses begin once half of the stamina is spent and come ever more often, so it loses in the end.
static bool loses_focus(bot_memory *mind, const climber *self) {
    int32_t tiredness = (int32_t)self->moves - mind->stamina / 2;
    return rp_random_below(&mind->random, mind->stamina) < tiredness;
}

void heights_bot(const void *state, int seat, void *memory, rp_input *input) {
    const heights *world = state;
    const climber *self = &world->climbers[seat];
    bot_memory *mind = memory;
    if (self->out_at) return;
    if (!mind->stamina) choose_character(mind, world->seed, seat);

    uint32_t last_event = self->landed_at;
    if (self->jump_events & CHAINED) last_event = (uint32_t)rp_max(last_event, self->jumped_at);
    if (!mind->lapse && (last_event != mind->last_event || --mind->rethink_in <= 0)) {
        mind->last_event = last_event;
        think(mind, self, world->tower);
        if (loses_focus(mind, self)) mind->lapse = rp_random_between(&mind->random, 6, 30);
    }
    if (mind->lapse) {
        mind->lapse--;
        if (mind->hands.jump_rest) mind->hands.jump_rest--;
    } else {
        follow(&mind->plan, &mind->hands, &self->body, world->tower);
    }
    rp_hold(input, LEFT, mind->hands.steer < 0);
    rp_hold(input, RIGHT, mind->hands.steer > 0);
    rp_hold(input, JUMP, mind->hands.jump_rest > JUMP_REST_TICKS - JUMP_HELD_TICKS);
}
