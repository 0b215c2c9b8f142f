// The rules of the race, and the descriptor.
#include "assets.h"
#include "bot.h"
#include "heights.h"

#define FIXED_TOWER UINT64_C(0x48656967687473)
#define SLOWEST_SCROLL PER_SECOND(110)
#define FASTEST_SCROLL PER_SECOND(560)

enum { FASTEST_SCROLL_AT = 67500, GROUND_SHOWN = 190, COMBO_WORTH_A_MARK = 5 };

static void init(void *state, const rp_setup *setup) {
    heights *world = state;
    world->seed = setup->seed;
    rp_random random = {setup->mode == FIXED ? FIXED_TOWER : setup->seed};
    world->tower = rp_random_next(&random);
    world->climber_count = (int16_t)setup->seat_count;
    for (int seat = 0; seat < world->climber_count; seat++) {
        world->climbers[seat] = (climber){
            .body = {.x = RP_FIXED(TOWER_WIDTH) * (seat + 1) / (world->climber_count + 1),
                     .standing = true,
                     .footing = 1},
            .scroll = RP_FIXED(-GROUND_SHOWN),
            .wait_left = WAIT_TICKS,
        };
    }
}

rp_fixed scroll_after(rp_fixed scroll, rp_fixed height) {
    int64_t climbed = rp_clamp(scroll / RP_FIXED_ONE, 0, FASTEST_SCROLL_AT);
    scroll += SLOWEST_SCROLL + (FASTEST_SCROLL - SLOWEST_SCROLL) * climbed / FASTEST_SCROLL_AT;
    return rp_max(scroll, height - RP_FIXED(VIEW_HEIGHT - HEADROOM));
}

/// Waiting freezes the climber with the scroll, so it gains nothing; and it is rationed.
static bool waits(climber *self, const rp_input *input) {
    if (!input->present) {
        self->ready_left = READY_TICKS;
    } else if (self->ready_left) {
        self->ready_left = input->pressed ? 0 : self->ready_left - 1;
    }
    if (!self->wait_left) self->ready_left = 0;
    if (self->ready_left) self->wait_left--;
    return self->ready_left;
}

static void end_combo(heights *world, int seat) {
    climber *self = &world->climbers[seat];
    if (self->combo >= COMBO_WORTH_A_MARK && self->combo == self->best_combo) {
        rp_add_mark(&world->marks, world->ticks - 1, seat, MARK_COMBO);
    }
    self->combo = 0;
}

static void keep_score(heights *world, int seat, unsigned events) {
    climber *self = &world->climbers[seat];
    const int32_t floor = self->body.floor;
    if (events & JUMPED) {
        self->jumps++;
        self->best_combo = (int32_t)rp_max(self->best_combo, ++self->combo);
        self->jumped_at = world->ticks;
        self->jump_events = events;
        self->jump_x = rp_fixed_floor(self->body.x - self->body.vx);
        self->jump_floor = floor;
    }
    if (events & LANDED) {
        self->landed_at = world->ticks;
        end_combo(world, seat);
    }
    if (events & BOUNCED && rp_abs(self->body.vx) > FAST_JUMP_NEEDS / 2) {
        self->bounced_at = world->ticks;
    }
    if (floor / MILESTONE_FLOORS > self->best_floor / MILESTONE_FLOORS) {
        self->milestone_at = world->ticks;
        rp_add_mark(&world->marks, world->ticks - 1, seat, MARK_MILESTONE);
    }
    self->best_floor = (int32_t)rp_max(self->best_floor, floor);
}

static void climb(heights *world, int seat, const rp_input *input) {
    climber *self = &world->climbers[seat];
    const body before = self->body;
    int steer = rp_held(input, RIGHT) - rp_held(input, LEFT);
    unsigned events = body_move(&self->body, world->tower, steer, rp_pressed(input, JUMP));
    if (events) keep_score(world, seat, events);
    self->trail[self->moves++ % TRAIL_STEPS] =
        (trail_step){(int16_t)(rp_fixed_floor(self->body.x) - rp_fixed_floor(before.x)),
                     (int16_t)(rp_fixed_floor(self->body.y) - rp_fixed_floor(before.y))};

    self->scrolling |= self->body.y > RP_FIXED(SCROLL_STARTS_AT) || world->ticks > PATIENCE_TICKS;
    self->scroll = self->scrolling
                       ? scroll_after(self->scroll, self->body.y)
                       : rp_max(self->scroll, self->body.y - RP_FIXED(VIEW_HEIGHT - HEADROOM));
    if (has_fallen(&self->body, self->scroll)) {
        self->out_at = world->ticks;
        end_combo(world, seat);
        rp_add_mark(&world->marks, world->ticks - 1, seat, MARK_FELL);
    }
}

/// Moves the spotlight to the best of those who remain. Returns false if nobody does.
static bool pass_spotlight(heights *world) {
    int32_t best = -1;
    for (int seat = 0; seat < world->climber_count; seat++) {
        const climber *self = &world->climbers[seat];
        if (is_gone(world, self) || self->best_floor <= best) continue;
        best = self->best_floor;
        world->spotlight = (int16_t)seat;
    }
    return best >= 0;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    heights *world = state;
    world->ticks = tick + 1;
    for (int seat = 0; seat < world->climber_count; seat++) {
        climber *self = &world->climbers[seat];
        if (!self->out_at && !waits(self, &inputs[seat])) climb(world, seat, &inputs[seat]);
    }
    return !is_gone(world, &world->climbers[world->spotlight]) || pass_spotlight(world);
}

static void report(const void *state, rp_report *results) {
    const heights *world = state;
    int32_t *columns = results->columns;
    for (int seat = 0; seat < world->climber_count; seat++) {
        const climber *self = &world->climbers[seat];
        results->seats[seat].score = self->best_floor;
        if (self->out_at) results->outcomes[seat] = RP_OUT;
        columns[BEST_COMBO] = (int32_t)rp_max(columns[BEST_COMBO], self->best_combo);
        columns[JUMPS] += self->jumps;
        columns[LONGEST_CLIMB] = (int32_t)rp_max(columns[LONGEST_CLIMB], self->moves);
    }
    results->marks = world->marks;
}

static const rp_control controls[] = {
    [LEFT] = {"left", RP_BUTTON, .keys = "ArrowLeft,KeyA", .pad = "dpleft,-leftx"},
    [RIGHT] = {"right", RP_BUTTON, .keys = "ArrowRight,KeyD", .pad = "dpright,+leftx"},
    [JUMP] = {"jump", RP_BUTTON, .keys = "Space,ArrowUp,KeyW", .pad = "a"},
};
static const rp_mode modes[] = {
    [CLASSIC] = {"classic", "Classic"},
    [FIXED] = {"fixed", "Fixed tower"},
};
static const rp_column columns[] = {
    [BEST_COMBO] = {"best_combo", "Best combo"},
    [JUMPS] = {"jumps", "Jumps"},
    [LONGEST_CLIMB] = {"longest_climb", "Longest climb", RP_UNIT_TICKS},
};
static const char *const mark_titles[] = {
    [MARK_FELL] = "Fell",
    [MARK_COMBO] = "Best combo",
    [MARK_MILESTONE] = "Another 100 floors",
};

#define CLIMBER_FIELD(member, kind) RP_FIELD_EACH(heights, climbers, member, RP_FIELD_##kind)

static const rp_field fields[] = {
    RP_FIELD(heights, seed, RP_FIELD_UNSIGNED),
    RP_FIELD(heights, tower, RP_FIELD_UNSIGNED),
    RP_FIELD(heights, ticks, RP_FIELD_UNSIGNED),
    RP_FIELD(heights, climber_count, RP_FIELD_SIGNED),
    RP_FIELD(heights, spotlight, RP_FIELD_SIGNED),
    RP_FIELD(heights, marks, RP_FIELD_BYTES),
    CLIMBER_FIELD(body.x, FIXED),
    CLIMBER_FIELD(body.y, FIXED),
    CLIMBER_FIELD(body.vx, FIXED),
    CLIMBER_FIELD(body.vy, FIXED),
    CLIMBER_FIELD(body.floor, SIGNED),
    CLIMBER_FIELD(body.footing, UNSIGNED),
    CLIMBER_FIELD(body.wish, UNSIGNED),
    CLIMBER_FIELD(body.fumble, UNSIGNED),
    CLIMBER_FIELD(body.standing, UNSIGNED),
    CLIMBER_FIELD(scroll, FIXED),
    CLIMBER_FIELD(scrolling, SIGNED),
    CLIMBER_FIELD(best_floor, SIGNED),
    CLIMBER_FIELD(combo, SIGNED),
    CLIMBER_FIELD(best_combo, SIGNED),
    CLIMBER_FIELD(jumps, SIGNED),
    CLIMBER_FIELD(wait_left, SIGNED),
    CLIMBER_FIELD(ready_left, SIGNED),
    CLIMBER_FIELD(out_at, UNSIGNED),
    CLIMBER_FIELD(jumped_at, UNSIGNED),
    CLIMBER_FIELD(landed_at, UNSIGNED),
    CLIMBER_FIELD(bounced_at, UNSIGNED),
    CLIMBER_FIELD(milestone_at, UNSIGNED),
    CLIMBER_FIELD(jump_x, SIGNED),
    CLIMBER_FIELD(jump_floor, SIGNED),
    CLIMBER_FIELD(jump_events, UNSIGNED),
    CLIMBER_FIELD(moves, UNSIGNED),
    CLIMBER_FIELD(trail, BYTES),
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "heights",
    .title = "Heights",
    .summary = "Race up an endless tower that scrolls ever faster.",
    .help = "Climb as many floors as you can before the screen leaves you behind. A running start "
            "gives a much higher jump, and walls bounce you back at full speed. Jump again while "
            "rising through a platform to make a combo.",
    .version = RP_GAME_VERSION,
    .tick_rate = TICK_RATE,
    .min_seats = 1,
    .max_seats = MAX_CLIMBERS,
    .modes = RP_LIST(modes),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .fields = RP_LIST(fields),
    .assets = rp_embedded_assets,
    .state_size = sizeof(heights),
    .bot_memory_size = sizeof(bot_memory),
    .init = init,
    .update = update,
    .report = report,
    .draw = heights_draw,
    .sound = heights_sound,
    .bot = heights_bot,
};
