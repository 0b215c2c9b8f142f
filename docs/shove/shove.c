// Shove: bulldozers push crates into their own pits. The rules are ordinary C, with globals,
// pointers, rand() and libm, and there is no code to save or restore any of it.
#include "shove.h"

#include <math.h>
#include <stdlib.h>

enum { MOVE_X, MOVE_Y, BOOST }; // Controls.
enum { SECONDS, CRATES };       // Match options.
enum { STEPS = 4 };             // Of an axis, each way.

static const float full_turn = (float)(2 * RP_PI);

static body *dozer_bodies[MAX_SEATS], *crate_bodies[MAX_CRATES], *sweeper_body;

static float random_between(float low, float high) {
    return low + (high - low) * (float)(rand() % 1000) / 1000;
}

/// Somewhere around the sweeper. One in eight is gold.
static void drop_crate(yard *game, int index) {
    float direction = random_between(0, full_turn), reach = random_between(0.5F, 1);
    bool gold = rand() % 8 == 0;
    crate *self = &game->crates[index];
    *self = (crate){.size = gold ? 1.3F : random_between(0.7F, 1.1F), .worth = gold ? 5 : 1};
    self->at = (pose){WIDTH * 0.5F + 9 * reach * cosf(direction),
                      HEIGHT * 0.5F + 8 * reach * sinf(direction), direction};
    crate_bodies[index] = body_sliding(self->at, 1.5F);
    body_add_box(crate_bodies[index], (box){0, 0, self->size, self->size}, gold ? 2 : 0.7F);
}

static void add_dozer(yard *game, int seat) {
    float dx = WIDTH * 0.5F - pits[seat].x, dy = HEIGHT * 0.5F - pits[seat].y;
    pose start = {pits[seat].x + 0.3F * dx, pits[seat].y + 0.3F * dy, atan2f(dy, dx)};
    game->dozers[seat] = (dozer){start, 0, BOOST_RECHARGE_TICKS, TICK_RATE};
    dozer_bodies[seat] = body_sliding(start, 4);
    for (int i = 0; i < RP_COUNT(dozer_parts); i++) {
        body_add_box(dozer_bodies[seat], dozer_parts[i], 2);
    }
}

static void init(void *state, const rp_setup *setup) {
    yard *game = state;
    srand((unsigned)setup->seed);
    game->seat_count = setup->seat_count;
    game->crate_count = setup->options[CRATES];
    game->ticks_left = setup->options[SECONDS] * TICK_RATE;
    game->sweeper = (pose){WIDTH * 0.5F, HEIGHT * 0.5F, 0};

    physics_start(WIDTH, HEIGHT);
    sweeper_body = body_turning(game->sweeper, 0.8F);
    for (int i = 0; i < RP_COUNT(sweeper_arms); i++) body_add_box(sweeper_body, sweeper_arms[i], 0);
    for (int seat = 0; seat < game->seat_count; seat++) add_dozer(game, seat);
    for (int i = 0; i < game->crate_count; i++) drop_crate(game, i);
}

/// The dozer turns toward where the player points, and drives as far as it faces that way.
static void steer(dozer *self, body *hull, const rp_input *input) {
    if (rp_pressed(input, BOOST) && self->since_boost >= BOOST_RECHARGE_TICKS) {
        self->since_boost = 0;
    }
    float x = (float)rp_axis(input, MOVE_X) / STEPS, y = (float)rp_axis(input, MOVE_Y) / STEPS;
    float throttle = fminf(1, hypotf(x, y));
    float turn = throttle > 0 ? remainderf(atan2f(y, x) - self->at.angle, full_turn) : 0;
    body_turn(hull, fmaxf(-5, fminf(5, 10 * turn)));
    body_drive(hull, self->since_boost < BOOST_TICKS ? 110 : 36 * throttle * cosf(turn));
    self->since_boost++;
    self->since_score++;
}

static void score_if_in_pit(yard *game, int index) {
    const crate *self = &game->crates[index];
    for (int seat = 0; seat < game->seat_count; seat++) {
        if (hypotf(self->at.x - pits[seat].x, self->at.y - pits[seat].y) > PIT_RADIUS) continue;
        game->dozers[seat].score += self->worth;
        game->dozers[seat].since_score = 0;
        body_remove(crate_bodies[index]);
        drop_crate(game, index);
    }
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    (void)tick;
    yard *game = state;
    for (int seat = 0; seat < game->seat_count; seat++) {
        steer(&game->dozers[seat], dozer_bodies[seat], &inputs[seat]);
    }
    physics_step(1.0F / TICK_RATE);

    game->sweeper = body_pose(sweeper_body);
    for (int seat = 0; seat < game->seat_count; seat++) {
        game->dozers[seat].at = body_pose(dozer_bodies[seat]);
    }
    for (int i = 0; i < game->crate_count; i++) {
        game->crates[i].at = body_pose(crate_bodies[i]);
        game->crates[i].age++;
        score_if_in_pit(game, i);
    }
    return --game->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    const yard *game = state;
    for (int seat = 0; seat < game->seat_count; seat++) {
        results->seats[seat].score = game->dozers[seat].score;
    }
}

/// Picks the crate that is least trouble for its worth, gets behind it, and pushes it home.
static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)memory;
    const yard *game = state;
    const pose self = game->dozers[seat].at;
    float least = INFINITY, heading = 0;
    for (const crate *each = game->crates; each < game->crates + game->crate_count; each++) {
        float home_x = pits[seat].x - each->at.x, home_y = pits[seat].y - each->at.y;
        float dx = each->at.x - self.x, dy = each->at.y - self.y;
        float home = atan2f(home_y, home_x), distance = hypotf(dx, dy);
        float aside = remainderf(atan2f(dy, dx) - home, full_turn);
        float trouble = distance + 0.4F * hypotf(home_x, home_y) + 3 * fabsf(aside);
        if (trouble - (float)each->worth >= least) continue;
        least = trouble - (float)each->worth;
        // Aiming wide of the crate, the more so the nearer it is, leads round behind it.
        heading = home + aside + fmaxf(-1.2F, fminf(1.2F, aside)) * fminf(1, 3 / distance);
    }
    rp_push(input, MOVE_X, (int32_t)lroundf(STEPS * cosf(heading)));
    rp_push(input, MOVE_Y, (int32_t)lroundf(STEPS * sinf(heading)));
    bool charged = game->dozers[seat].since_boost >= BOOST_RECHARGE_TICKS;
    rp_hold(input, BOOST, charged && cosf(heading - self.angle) > 0.95F);
}

static const rp_control controls[] = {
    [MOVE_X] = {"x", RP_AXIS, "ArrowRight,KeyD", "ArrowLeft,KeyA", "leftx", -STEPS, STEPS},
    [MOVE_Y] = {"y", RP_AXIS, "ArrowDown,KeyS", "ArrowUp,KeyW", "lefty", -STEPS, STEPS},
    [BOOST] = {"boost", RP_BUTTON, .keys = "Space", .pad = "a"},
};
static const rp_mode modes[] = {{"classic", "Classic"}};
static const rp_option options[] = {
    [SECONDS] = {"seconds", "Round time", .preset = 60, .min = 1, .max = 600},
    [CRATES] = {"crates", "Crates", .preset = 40, .min = 1, .max = MAX_CRATES},
};
static const rp_field fields[] = {
    RP_FIELD_EACH(yard, dozers, at.x, RP_FIELD_FLOAT),
    RP_FIELD_EACH(yard, dozers, at.y, RP_FIELD_FLOAT),
    RP_FIELD_EACH(yard, dozers, score, RP_FIELD_SIGNED),
    RP_FIELD_EACH(yard, crates, at.x, RP_FIELD_FLOAT),
    RP_FIELD_EACH(yard, crates, at.y, RP_FIELD_FLOAT),
    RP_FIELD(yard, ticks_left, RP_FIELD_SIGNED),
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "shove",
    .title = "Shove",
    .summary = "Bulldoze crates into your pit. Gold ones count five.",
    .version = RP_GAME_VERSION,
    .tick_rate = TICK_RATE,
    .min_seats = 2,
    .max_seats = MAX_SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .fields = RP_LIST(fields),
    .state_size = sizeof(yard),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw_yard,
    .bot = bot,
};
