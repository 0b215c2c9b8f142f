// Shows every element of the scene language, a kind to a panel, and makes a sound on each jump.
#include "assets.h"

#include <reprise/reprise.h>

enum { JUMP };
enum { PANEL = 160, COLUMNS = 4, ROWS = 3, TICKS = 90, BOT_JUMP_TICK = 30 };

static const rp_color red = 0xff5a4aff, green = 0x4ade80ff, blue = 0x5ab4ffff, white = 0xffffffff;
static const rp_tileset tiles = {&tiles_png, 8, 8, .margin = 1, .spacing = 2};
static const rp_vec2 star[] = {{0, -35}, {9, -11},  {34, -11}, {14, 5},    {21, 29},
                               {0, 14},  {-21, 29}, {-14, 5},  {-34, -11}, {-9, -11}};

typedef struct gallery {
    uint32_t jumps, jumped_at;
} gallery;

static void rectangles(rp_scene *scene) {
    rp_draw_rect(scene, 10, 10, 60, 40, red);
    rp_draw_rect(scene, 40.3F, 30.6F, 60, 40, rp_fade(blue, 0.5F));
    rp_draw_rect(scene, 105, 10, 45, 60, green)->radius = 12;
    rp_draw_rect(scene, 15, 90, 50, 50, white)->stroke = 3;
    rp_element *turned = rp_draw_rect(scene, 90, 100, 60, 30, blue);
    turned->pivot = (rp_vec2){30, 15};
    turned->rotation = 0.5F;
}

static void ellipses(rp_scene *scene) {
    rp_draw_circle(scene, 45, 45, 35, green);
    rp_draw_circle(scene, 75, 55, 30, rp_fade(red, 0.6F));
    rp_draw_ellipse(scene, 115, 115, 70, 30, blue)->rotation = -0.7F;
    rp_draw_ellipse(scene, 42, 120, 60, 40, white)->stroke = 4;
}

static void filled_paths(rp_scene *scene) {
    rp_draw_path(scene, star, RP_COUNT(star), red)->position = (rp_vec2){45, 45};
    const rp_vec2 crossed[] = {star[0], star[4], star[8], star[2], star[6]};
    rp_element *path = rp_draw_path(scene, crossed, RP_COUNT(crossed), rp_fade(green, 0.7F));
    path->position = (rp_vec2){105, 110};
    path->scale = (rp_vec2){1.4F, -1.2F};
}

static void stroked_paths(rp_scene *scene) {
    rp_element *ring = rp_draw_path(scene, star, RP_COUNT(star), blue);
    ring->position = (rp_vec2){45, 45};
    ring->stroke = 4;
    ring->closed = true;
    const rp_vec2 zigzag[] = {{20, 140}, {60, 100}, {70, 140}, {140, 60}, {140, 135}, {90, 85}};
    rp_draw_path(scene, zigzag, RP_COUNT(zigzag), rp_fade(white, 0.6F))->stroke = 10;
}

static void lines_and_points(rp_scene *scene) {
    for (int i = 0; i < 6; i++) rp_draw_line(scene, 10, 12 + 8 * i, 150, 12 + 20 * i, 1 + i, green);
    for (int i = 0; i < 30; i++) rp_draw_point(scene, 10 + 4.7F * i, 130 + i % 5 * 4.3F, white);
}

static void text(rp_scene *scene) {
    rp_draw_text(scene, 8, 20, 14, white, "Left, déjà Жук");
    rp_draw_text(scene, 80, 55, 26, green, "Centre")->align = RP_ALIGN_CENTER;
    rp_draw_text(scene, 152, 90, 18.5F, rp_fade(red, 0.7F), "Right")->align = RP_ALIGN_RIGHT;
    rp_draw_text(scene, 8, 130, 30, blue, "Serif")->font = &DejaVuSerif_ttf;
}

static void placed_text(rp_scene *scene) {
    rp_draw_text(scene, 20, 25, 26, white, "Turned")->rotation = 0.5F;
    rp_draw_text(scene, 150, 125, 20, green, "Mirror")->scale = (rp_vec2){-2, 1.5F};
}

static void images(rp_scene *scene) {
    rp_draw_image(scene, &tiles_png, 10, 10);
    rp_draw_image(scene, &tiles_png, 40, 10)->size = (rp_vec2){60, 40};
    rp_element *smooth = rp_draw_image(scene, &tiles_png, 10, 80);
    smooth->scale = (rp_vec2){3.5F, 3.5F};
    smooth->smooth = true;
    rp_element *tinted =
        rp_draw_image_part(scene, &tiles_png, (rp_rect){11.5F, 1, 6, 7.5F}, 90, 80);
    tinted->scale = (rp_vec2){8, 8};
    tinted->color = 0xffc040c0;
}

static void sprites(rp_scene *scene) {
    rp_draw_sprite(scene, &tiles, 0, 26, 26)->scale = (rp_vec2){5, 5};
    rp_draw_sprite(scene, &tiles, 1, 76, 26)->scale = (rp_vec2){-5, 5};
    rp_draw_sprite(scene, &tiles, 3, 126, 26)->scale = (rp_vec2){5, -5};
    for (int i = 0; i < 2; i++) {
        rp_element *turned = rp_draw_sprite(scene, &tiles, 2, 40 + 70 * i, 105);
        turned->scale = (rp_vec2){6, 6};
        turned->rotation = i ? 0.4F : 1.5707964F;
    }
}

static void tile_map(rp_scene *scene) {
    uint16_t cells[6 * 6];
    for (int i = 0; i < RP_COUNT(cells); i++) cells[i] = (uint16_t)(i % 5 | i % 8 << 13);
    rp_tile_grid grid = {cells, 6, 6};
    rp_draw_tile_map(scene, &tiles, grid, (rp_rect){2.5F, 11.25F, 35, 35}, 10, 10)->scale =
        (rp_vec2){4, 4};
}

static void nested_groups(rp_scene *scene) {
    rp_begin_group(scene, 80, 80)->color = 0xffff80c0;
    for (int arm = 0; arm < 5; arm++) {
        rp_begin_group(scene, 0, 0)->rotation = 1.2566F * arm;
        rp_draw_rect(scene, 10, -5, 40, 10, white);
        rp_begin_group(scene, 58, 0)->scale = (rp_vec2){0.4F, 0.4F};
        rp_draw_path(scene, star, RP_COUNT(star), blue);
        rp_end_group(scene);
        rp_end_group(scene);
    }
    rp_end_group(scene);
}

static void clips(rp_scene *scene) {
    rp_begin_clip(scene, 20, 20, 110, 110);
    rp_draw_circle(scene, 20, 20, 50, red);
    rp_draw_sprite(scene, &tiles, 1, 95, 10)->scale = (rp_vec2){7, 7};
    rp_begin_clip(scene, 40, 70, 200, 200);
    rp_draw_rect(scene, -50, -50, 300, 300, rp_fade(blue, 0.5F));
    rp_draw_text(scene, -12, 25, 40, white, "Clipped");
    rp_end_group(scene);
    rp_draw_circle(scene, 0, 110, 25, green);
    rp_end_group(scene);
}

static void (*const panels[COLUMNS * ROWS])(rp_scene *scene) = {
    rectangles,  ellipses, filled_paths, stroked_paths, lines_and_points, text,
    placed_text, images,   sprites,      tile_map,      nested_groups,    clips,
};

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    (void)state;
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, COLUMNS * PANEL,
                    ROWS * PANEL);
    for (int i = 0; i < RP_COUNT(panels); i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        rp_begin_group(scene, column * PANEL, row * PANEL);
        panels[i](scene);
        rp_end_group(scene);
    }
    rp_end_group(scene);
}

static void sound(const void *state, const rp_view *view, rp_sounds *wanted) {
    (void)view;
    const gallery *world = state;
    if (world->jumps) rp_play(wanted, &tone_wav, 0, world->jumped_at)->pan = -1;
}

static void init(void *state, const rp_setup *setup) {
    (void)state;
    (void)setup;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    gallery *world = state;
    if (rp_pressed(&inputs[0], JUMP)) *world = (gallery){world->jumps + 1, tick};
    return tick + 1 < TICKS;
}

static void report(const void *state, rp_report *results) {
    results->seats[0].score = (int32_t)((const gallery *)state)->jumps;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)state;
    (void)seat;
    rp_hold(input, JUMP, (*(uint32_t *)memory)++ == BOT_JUMP_TICK);
}

static const rp_control controls[] = {[JUMP] = {"jump", RP_BUTTON, .keys = "Space"}};
static const rp_mode modes[] = {{"show", "Show"}};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "gallery",
    .title = "Gallery",
    .summary = "Every element of a scene.",
    .version = RP_GAME_VERSION,
    .min_seats = 1,
    .max_seats = 1,
    .modes = RP_LIST(modes),
    .controls = RP_LIST(controls),
    .assets = rp_embedded_assets,
    .state_size = sizeof(gallery),
    .bot_memory_size = sizeof(uint32_t),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
    .sound = sound,
    .bot = bot,
};
