// Two players race for a coin. Whoever has gathered more when time is up wins.
#include <reprise/reprise.h>
#ifdef SANDBOXED
#include <stdlib.h>
#endif

enum { MOVE_X, MOVE_Y }; // The controls, in the order of `controls` below.
enum { SECONDS };        // The match options.
enum { SEATS = 2, TICK_RATE = 60, WIDTH = 800, HEIGHT = 500, RADIUS = 20, SPEED = 5 };

#ifdef SANDBOXED
// Reprise saves, sends and rewinds all of the game's memory: this struct, globals and the heap.
#else
// All that the rules remember. Reprise saves, sends and rewinds it, so it holds no pointers.
RP_STATE_BEGIN
#endif
typedef struct player {
    float x, y;
    int32_t coins;
} player;

typedef struct world {
#ifdef SANDBOXED
    player players[SEATS];
    float coin_x, coin_y;
    int ticks_left;
} world;
#else
    rp_random random;
    player players[SEATS];
    float coin_x, coin_y;
    int32_t ticks_left, spare;
} world;
RP_STATE_END
#endif

static float within(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

static void move_coin(world *game) {
#ifdef SANDBOXED
    game->coin_x = RADIUS + rand() % (WIDTH - 2 * RADIUS);
    game->coin_y = 4 * RADIUS + rand() % (HEIGHT - 5 * RADIUS);
#else
    game->coin_x = rp_random_between(&game->random, RADIUS, WIDTH - RADIUS);
    game->coin_y = rp_random_between(&game->random, 4 * RADIUS, HEIGHT - RADIUS);
#endif
}

static void init(void *state, const rp_setup *setup) {
    world *game = state;
#ifdef SANDBOXED
    srand((unsigned)setup->seed);
#else
    game->random.state = setup->seed;
#endif
    game->ticks_left = setup->options[SECONDS] * TICK_RATE;
    game->players[0] = (player){WIDTH * 0.25F, HEIGHT * 0.5F};
    game->players[1] = (player){WIDTH * 0.75F, HEIGHT * 0.5F};
    move_coin(game);
}

#ifdef SANDBOXED
// One tick, in ordinary C: malloc(), globals, rand() and libm are all fine.
#else
// One tick. It may depend on nothing but its arguments: no globals, clocks or rand().
#endif
static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    (void)tick;
    world *game = state;
    bool taken = false;
    for (int seat = 0; seat < SEATS; seat++) {
        player *self = &game->players[seat];
        self->x = within(self->x + SPEED * rp_axis(&inputs[seat], MOVE_X), 0, WIDTH);
        self->y = within(self->y + SPEED * rp_axis(&inputs[seat], MOVE_Y), 0, HEIGHT);
        float dx = game->coin_x - self->x, dy = game->coin_y - self->y;
        if (dx * dx + dy * dy > 2 * RADIUS * RADIUS) continue;
        self->coins++;
        taken = true;
    }
    if (taken) move_coin(game);
    return --game->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    const world *game = state;
    for (int seat = 0; seat < SEATS; seat++) results->seats[seat].score = game->players[seat].coins;
}

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    static const rp_color colors[SEATS] = {0xff6b5aff, 0x5ab4ffff};
    const world *game = state;
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, WIDTH, HEIGHT);
    if (!view->ghost_under) {
        rp_draw_rect(scene, 0, 0, WIDTH, HEIGHT, 0x161b26ff);
        rp_draw_circle(scene, game->coin_x, game->coin_y, 10, 0xffd34dff);
        rp_draw_text(scene, WIDTH * 0.5F, 30, 28, 0xffffffff, "%d", game->ticks_left / TICK_RATE)
            ->align = RP_ALIGN_CENTER;
    }
    for (int seat = 0; seat < SEATS; seat++) {
        if (view->ghost_under && seat != view->follow) continue;
        const player *self = &game->players[seat];
        rp_draw_circle(scene, rp_smooth_float(view, &self->x, 100),
                       rp_smooth_float(view, &self->y, 100), RADIUS, colors[seat]);
        if (view->ghost_under) continue;
        rp_draw_text(scene, seat ? WIDTH - 20 : 20, 30, 22, colors[seat], "%s: %d",
                     view->names[seat], self->coins)
            ->align = seat ? RP_ALIGN_RIGHT : RP_ALIGN_LEFT;
    }
    rp_end_group(scene);
}

// Heads for the coin, one seat across first and the other down first.
static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)memory;
    const world *game = state;
    int x = rp_sign((int)(game->coin_x - game->players[seat].x) / SPEED);
    int y = rp_sign((int)(game->coin_y - game->players[seat].y) / SPEED);
    rp_push(input, MOVE_X, seat == 1 && y ? 0 : x);
    rp_push(input, MOVE_Y, seat == 0 && x ? 0 : y);
}

static const rp_control controls[] = {
    [MOVE_X] = {"x", RP_AXIS, "ArrowRight,KeyD", "ArrowLeft,KeyA", "leftx", .min = -1, .max = 1},
    [MOVE_Y] = {"y", RP_AXIS, "ArrowDown,KeyS", "ArrowUp,KeyW", "lefty", .min = -1, .max = 1},
};
static const rp_mode modes[] = {{"classic", "Classic"}};
static const rp_option options[] = {
    [SECONDS] = {"seconds", "Round time", .preset = 20, .min = 1, .max = 600},
};
// Optional: lets `reprise state`, `diff` and `check` name what the struct holds.
static const rp_field fields[] = {
    RP_FIELD_EACH(world, players, x, RP_FIELD_FLOAT),
    RP_FIELD_EACH(world, players, y, RP_FIELD_FLOAT),
    RP_FIELD_EACH(world, players, coins, RP_FIELD_SIGNED),
#ifndef SANDBOXED
    RP_FIELD(world, random, RP_FIELD_UNSIGNED),
#endif
    RP_FIELD(world, coin_x, RP_FIELD_FLOAT),
    RP_FIELD(world, coin_y, RP_FIELD_FLOAT),
    RP_FIELD(world, ticks_left, RP_FIELD_SIGNED),
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "starter",
    .title = "Starter",
    .summary = "Reach the coin first.",
    .version = RP_GAME_VERSION,
    .tick_rate = TICK_RATE,
    .min_seats = SEATS,
    .max_seats = SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .fields = RP_LIST(fields),
    .state_size = sizeof(world),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
    .bot = bot,
};
