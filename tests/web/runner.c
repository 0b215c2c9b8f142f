// A game in three versions, to test updates with. A runner gains ground while `run` is held.
// Version 2 is faster and looks different, and version 3 does not draw.
#include <reprise/reprise.h>

enum { RUN };
enum { SECONDS };
enum { SPEED = RP_GAME_VERSION, TICKS_A_LAP = 600, MOST_SEATS = 4 };

RP_STATE_BEGIN
typedef struct race {
    rp_marks marks;
    int32_t seat_count, ticks_left;
    int32_t distances[MOST_SEATS];
} race;
RP_STATE_END

static void init(void *state, const rp_setup *setup) {
    race *world = state;
    world->seat_count = setup->seat_count;
    world->ticks_left = setup->options[SECONDS] * 60;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    race *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        if (rp_held(&inputs[seat], RUN)) world->distances[seat] += SPEED;
    }
    if (tick && tick % TICKS_A_LAP == 0) rp_add_mark(&world->marks, tick, -1, 0);
    return --world->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    const race *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        results->seats[seat].score = world->distances[seat];
    }
    results->columns[0] = (int32_t)world->marks.count;
    results->marks = world->marks;
}

/// The sky's red tells the version, and its blue whom the view follows.
static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    const race *world = state;
    rp_color sky = (100U * RP_GAME_VERSION << 24) + ((uint32_t)(view->follow + 1) << 8) + 0xff;
    rp_draw_rect(scene, 0, 0, view->width, view->height, sky);
    for (int seat = 0; seat < world->seat_count; seat++) {
        rp_draw_circle(scene, 40 + world->distances[seat] % 200, 40 + 30 * seat, 10, 0xffffffff);
    }
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    const race *world = state;
    (void)memory;
    rp_hold(input, RUN, world->ticks_left % (20 + 10 * seat) < 15);
}

static const rp_control controls[] = {
    [RUN] = {"run", RP_BUTTON, .keys = "ArrowRight,ControlLeft", .pad = "a,+leftx"}};
static const rp_mode modes[] = {{"sprint", "Sprint"}};
static const rp_option options[] = {
    [SECONDS] = {"seconds", "Seconds", .preset = 2, .min = 1, .max = 86400}};
static const rp_column columns[] = {{"laps", "Laps"}};
static const char *const mark_titles[] = {"Lap"};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "runner",
    .title = "Runner",
    .version = RP_GAME_VERSION,
    .min_seats = 1,
    .max_seats = MOST_SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .state_size = sizeof(race),
    .init = init,
    .update = update,
    .report = report,
    .draw = RP_GAME_VERSION < 3 ? draw : NULL,
    .bot = bot,
};
