// A game as an author wrote it for release 1.0. It touches every part of the interface.
#include <reprise/reprise.h>

enum { FLASH, SWEEP, AIM };
enum { SEATS = 2, SIDE = 8 };

RP_STATE_BEGIN
typedef struct keeper {
    rp_fixed x;
    int32_t score, team;
    uint32_t flashed_at, spare;
} keeper;

typedef struct coast {
    rp_random random;
    rp_marks marks;
    keeper keepers[SEATS];
    int32_t seat_count, ticks_left, flashes, target;
} coast;
RP_STATE_END

_Alignas(8) static const uint8_t two_pixels[] = {
    137, 80,  78,  71, 13,  10,  26,  10, 0,   0,   0,   13,  73,  72,  68,  82, 0,  0,
    0,   2,   0,   0,  0,   1,   8,   2,  0,   0,   0,   123, 64,  232, 221, 0,  0,  0,
    15,  73,  68,  65, 84,  120, 156, 99, 248, 223, 192, 192, 208, 240, 31,  0,  10, 128,
    2,   255, 148, 55, 212, 174, 0,   0,  0,   0,   73,  69,  78,  68,  174, 66, 96, 130};
_Alignas(8) static const uint8_t click[] = {
    82, 73, 70, 70, 40, 0,  0, 0, 87, 65, 86, 69, 102, 109, 116, 32, 16, 0, 0, 0, 1,   0,   1,   0,
    64, 31, 0,  0,  64, 31, 0, 0, 1,  0,  8,  0,  100, 97,  116, 97, 4,  0, 0, 0, 128, 255, 128, 0};
static const rp_asset tiles = {"tiles.png", RP_ASSET_IMAGE, 0, two_pixels, sizeof two_pixels, 2, 1};
static const rp_asset flash = {"flash.wav", RP_ASSET_SOUND, 1, click, sizeof click};
static const rp_asset *const assets[] = {&tiles, &flash, NULL};

static void init(void *state, const rp_setup *setup) {
    coast *world = state;
    world->random.state = setup->seed;
    world->seat_count = setup->seat_count;
    world->ticks_left = setup->options[0] * 30 + setup->mode;
    for (int seat = 0; seat < setup->seat_count; seat++) {
        world->keepers[seat].team = setup->seats[seat].options[0] + 1;
    }
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    coast *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        keeper *self = &world->keepers[seat];
        self->x += rp_axis(&inputs[seat], SWEEP) * RP_FIXED(0.25);
        if (!inputs[seat].present || !rp_pressed(&inputs[seat], FLASH)) continue;
        self->flashed_at = tick;
        self->score += 1 + (rp_pointer(&inputs[seat], AIM).x == world->target);
        world->flashes++;
        world->target = rp_random_below(&world->random, SIDE);
        rp_add_mark(&world->marks, tick, seat, 0);
    }
    return --world->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    const coast *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        results->seats[seat].score = world->keepers[seat].score;
        results->seats[seat].team = world->keepers[seat].team;
    }
    results->columns[0] = world->flashes;
    results->marks = world->marks;
}

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    const coast *world = state;
    const rp_tileset sheet = {&tiles, 1, 1};
    const uint16_t cells[] = {1, 2, 2 | RP_TILE_FLIP_X, 0};
    rp_draw_rect(scene, 0, 0, view->width, view->height, 0x102040ff);
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, 100, 100);
    rp_pointer_area(scene, 0, 0, 100, 100);
    rp_draw_tile_map(scene, &sheet, (rp_tile_grid){cells, 2, 2}, (rp_rect){0, 0, 2, 2}, 5, 5)
        ->scale = (rp_vec2){10, 10};
    rp_draw_image(scene, &tiles, 70, 5)->size = (rp_vec2){20, 10};
    for (int seat = 0; seat < view->seat_count; seat++) {
        float x = 20 + (float)rp_smooth(view, &world->keepers[seat].x, RP_FIXED(9)) / RP_FIXED_ONE;
        float y = 50 + 25 * (float)seat;
        rp_draw_line(scene, 0, y, x, y, 2, 0xffe080ff);
        rp_draw_circle(scene, x, y, 6, 0xffffffff)->stroke = view->follow == seat ? 0 : 1;
        rp_draw_text(scene, 95, y, 8, 0xffffffff, "%s", view->names[seat])->align = RP_ALIGN_RIGHT;
    }
    rp_end_group(scene);
}

static void sound(const void *state, const rp_view *view, rp_sounds *wanted) {
    const coast *world = state;
    for (int seat = 0; seat < view->seat_count; seat++) {
        uint32_t flashed_at = world->keepers[seat].flashed_at;
        if (flashed_at) rp_play(wanted, &flash, (uint32_t)seat, flashed_at)->pan = seat ? 1 : -1;
    }
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    uint32_t turn = ++*(uint32_t *)memory;
    rp_hold(input, FLASH, turn % (20 + 7 * seat) > 10);
    rp_push(input, SWEEP, 1 + seat);
    rp_point(input, AIM, ((const coast *)state)->target, seat);
}

static const rp_control controls[] = {
    [FLASH] = {"flash", RP_BUTTON, .keys = "Space", .pad = "a"},
    [SWEEP] = {"sweep", RP_AXIS, "KeyD", "KeyA", "leftx", .min = -2, .max = 2},
    [AIM] = {"aim", RP_POINTER, .columns = SIDE, .rows = SEATS},
};
static const rp_mode modes[] = {{"dusk", "Dusk"}, {"fog", "Fog", "flashes", true, 1, SEATS}};
static const rp_option match_options[] = {{"seconds", "Seconds", 3, 1, 600}};
static const char *const shores[] = {"north", "south"};
static const rp_option seat_options[] = {{"shore", "Shore", .choices = RP_LIST(shores)}};
static const rp_column columns[] = {{"flashes", "Flashes", RP_UNIT_COUNT}};
static const char *const mark_titles[] = {"Flash"};
static const rp_field fields[] = {RP_FIELD(coast, target, RP_FIELD_SIGNED),
                                  RP_FIELD_EACH(coast, keepers, x, RP_FIELD_FIXED)};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "beacon",
    .title = "Beacon",
    .summary = "Flash at the ships.",
    .version = 1,
    .tick_rate = 30,
    .min_seats = 1,
    .max_seats = SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(match_options),
    .seat_options = RP_LIST(seat_options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .fields = RP_LIST(fields),
    .assets = assets,
    .state_size = sizeof(coast),
    .bot_memory_size = sizeof(uint32_t),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
    .sound = sound,
    .bot = bot,
};
