// A twin-stick game that uses the parts of the SDK that the bundled games do not: axes, teams and
// up to 128 seats. Move, aim and fire; a hit on the other team scores.
#include <reprise/reprise.h>

enum { MOVE_X, MOVE_Y, AIM_X, AIM_Y, FIRE };
enum { SECONDS };
enum { TEAM };
enum { SHOTS };
enum { STICK = 16, SIDE = 1000, RADIUS = 18, SHOT_TICKS = 40 };

RP_STATE_BEGIN
typedef struct fighter {
    rp_fixed x, y;
    rp_fixed shot_x, shot_y;
    int16_t shot_dx, shot_dy;
    int32_t shot_ticks;
    int32_t score, presses;
    int32_t team, present;
} fighter;

typedef struct arena {
    rp_random random;
    int32_t seat_count, ticks_left;
    rp_marks marks;
    fighter fighters[RP_MAX_SEATS];
} arena;
RP_STATE_END

static void respawn(arena *world, fighter *self) {
    self->x = RP_FIXED(rp_random_below(&world->random, SIDE));
    self->y = RP_FIXED(rp_random_below(&world->random, SIDE));
}

static void init(void *state, const rp_setup *setup) {
    arena *world = state;
    world->random.state = setup->seed;
    world->seat_count = setup->seat_count;
    world->ticks_left = setup->options[SECONDS] * 60;
    for (int seat = 0; seat < world->seat_count; seat++) respawn(world, &world->fighters[seat]);
}

static void move_shot(arena *world, int seat, uint32_t tick) {
    fighter *self = &world->fighters[seat];
    self->shot_ticks--;
    self->shot_x += RP_FIXED(self->shot_dx);
    self->shot_y += RP_FIXED(self->shot_dy);
    for (int other = 0; other < world->seat_count; other++) {
        fighter *target = &world->fighters[other];
        if (target->team == self->team || !target->present ||
            rp_abs(target->x - self->shot_x) > RP_FIXED(RADIUS) ||
            rp_abs(target->y - self->shot_y) > RP_FIXED(RADIUS)) {
            continue;
        }
        self->score++;
        self->shot_ticks = 0;
        respawn(world, target);
        rp_add_mark(&world->marks, tick, seat, 0);
        return;
    }
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    arena *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        const rp_input *input = &inputs[seat];
        fighter *self = &world->fighters[seat];
        self->present = input->present;
        self->team = input->options[TEAM] ? input->options[TEAM] : 1 + seat % 2;
        self->x = rp_clamp(self->x + RP_FIXED(rp_axis(input, MOVE_X)) / 4, 0, RP_FIXED(SIDE));
        self->y = rp_clamp(self->y + RP_FIXED(rp_axis(input, MOVE_Y)) / 4, 0, RP_FIXED(SIDE));
        if (rp_pressed(input, FIRE)) {
            self->presses++;
            self->shot_x = self->x;
            self->shot_y = self->y;
            self->shot_dx = (int16_t)rp_axis(input, AIM_X);
            self->shot_dy = (int16_t)rp_axis(input, AIM_Y);
            self->shot_ticks = SHOT_TICKS;
        }
        if (self->shot_ticks) move_shot(world, seat, tick);
    }
    return --world->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    const arena *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        const fighter *self = &world->fighters[seat];
        results->seats[seat] = (rp_standing){.score = self->score, .team = self->team};
        results->columns[SHOTS] += self->presses;
    }
    results->marks = world->marks;
}

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    const arena *world = state;
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, SIDE, SIDE);
    if (!view->ghost_under) rp_draw_rect(scene, 0, 0, SIDE, SIDE, 0x14181fff);
    for (int seat = 0; seat < world->seat_count; seat++) {
        const fighter *self = &world->fighters[seat];
        if (!self->present || (view->ghost_under && seat != view->follow)) continue;
        rp_color color = self->team == 1 ? 0xff6b5aff : 0x5ab4ffff;
        float x = rp_fixed_to_float(rp_smooth(view, &self->x, RP_FIXED(100)));
        float y = rp_fixed_to_float(rp_smooth(view, &self->y, RP_FIXED(100)));
        rp_draw_circle(scene, x, y, RADIUS, color);
        rp_draw_text(scene, x, y - 2 * RADIUS, 18, color, "%s", view->names[seat])->align =
            RP_ALIGN_CENTER;
        if (!self->shot_ticks) continue;
        rp_draw_circle(scene, rp_fixed_to_float(self->shot_x), rp_fixed_to_float(self->shot_y), 5,
                       color);
    }
    rp_end_group(scene);
}

/// A triangle wave over a stick's range, a step a tick.
static int32_t sweep(uint32_t phase) {
    return (int32_t)rp_abs((int32_t)(phase % (4 * STICK)) - 2 * STICK) - STICK;
}

/// Keeps both sticks moving on every tick, which is the worst case for the network.
static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)state;
    uint32_t phase = ++*(uint32_t *)memory + (uint32_t)seat * 11;
    rp_push(input, MOVE_X, sweep(phase));
    rp_push(input, MOVE_Y, sweep(phase + STICK));
    rp_push(input, AIM_X, sweep(phase + 7));
    rp_push(input, AIM_Y, sweep(phase + 7 + STICK));
    rp_hold(input, FIRE, phase % 30 < 4);
}

#define STICK_AXIS(name, less, more, pad) \
    { name, RP_AXIS, more, less, pad, -STICK, STICK }

static const rp_control controls[] = {
    [MOVE_X] = STICK_AXIS("move_x", "KeyA", "KeyD", "leftx"),
    [MOVE_Y] = STICK_AXIS("move_y", "KeyW", "KeyS", "lefty"),
    [AIM_X] = STICK_AXIS("aim_x", "ArrowLeft", "ArrowRight", "rightx"),
    [AIM_Y] = STICK_AXIS("aim_y", "ArrowUp", "ArrowDown", "righty"),
    [FIRE] = {"fire", RP_BUTTON, .keys = "Space", .pad = "rightshoulder"},
};
static const char *const teams[] = {"any", "red", "blue"};
static const rp_mode modes[] = {{"teams", "Teams"}};
static const rp_option match_options[] = {
    [SECONDS] = {"seconds", "Round time", .preset = 10, .min = 1, .max = 86400}};
static const rp_option seat_options[] = {[TEAM] = {"team", "Team", .choices = RP_LIST(teams)}};
static const rp_column columns[] = {[SHOTS] = {"shots", "Shots"}};
static const char *const mark_titles[] = {"Hit"};
static const rp_field fields[] = {
    RP_FIELD(arena, ticks_left, RP_FIELD_SIGNED),
    RP_FIELD_EACH(arena, fighters, x, RP_FIELD_FIXED),
    RP_FIELD_EACH(arena, fighters, y, RP_FIELD_FIXED),
    RP_FIELD_EACH(arena, fighters, score, RP_FIELD_SIGNED),
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "arena",
    .title = "Arena",
    .summary = "Two teams, two sticks.",
    .version = 1,
    .min_seats = 1,
    .max_seats = RP_MAX_SEATS,
    .drop_in = true,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(match_options),
    .seat_options = RP_LIST(seat_options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .fields = RP_LIST(fields),
    .state_size = sizeof(arena),
    .bot_memory_size = sizeof(uint32_t),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
    .bot = bot,
};
