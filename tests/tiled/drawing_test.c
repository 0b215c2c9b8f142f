// Levels as the kit draws them, and the entities that they place.
#include "core/picture.h"
#include "core/primitive.h"
#include "kit/entity.h"
#include "maps.h"

#include <SDL_image.h>
#include <reprise/random.h>

enum { BLACK = 0xff, MAX_PIXELS = 64 * 64 };

static rp_color pixels[MAX_PIXELS];
static int preview_width;

static void preview(const char *text) {
    rp_error error;
    compile(text);
    if (!rp_tiled_preview(&compiled, "preview.png", &error)) fail_msg("%s", error.message);
    SDL_Surface *image = IMG_Load("preview.png");
    assert_in_range(image->w * image->h, 1, MAX_PIXELS);
    preview_width = image->w;
    SDL_ConvertPixels(image->w, image->h, image->format->format, image->pixels, image->pitch,
                      SDL_PIXELFORMAT_RGBA8888, pixels, image->w * 4);
    SDL_FreeSurface(image);
}

static rp_color pixel(int x, int y) {
    return pixels[y * preview_width + x];
}

static void all_eight_flips_are_drawn_as_tiled_defines_them(void **state) {
    (void)state;
    for (uint32_t way = 0; way < 16; way++) {
        uint32_t flips = way % 8;
        char text[512];
        // A tile of a second tileset makes the layer one that is drawn tile by tile.
        snprintf(text, sizeof text,
                 MAP ">" TILES "<tileset firstgid='5' " TILES_INSIDE "</tileset>"
                     "<layer>" CSV("%u,0,0,0,0,%u") "</layer></map>",
                 flips << 29 | 2, way / 8 * 5);
        preview(text);
        for (int i = 0; i < 16; i++) {
            int x = flips & 4 ? 3 - i % 4 : i % 4, y = flips & 2 ? 3 - i / 4 : i / 4;
            assert_int_equal(pixel(i % 4, i / 4),
                             flips & 1 ? image_color(4 + y, x) : image_color(4 + x, y));
        }
    }
}

static void margin_spacing_and_colour_key_are_applied(void **state) {
    (void)state;
    write_image("keyed.bmp", 13, 13);
    preview(MAP "backgroundcolor='#123456'><tileset firstgid='1' tilewidth='4' tileheight='4' "
                "margin='2' spacing='1'><image source='keyed.bmp' trans='090880'/></tileset>"
                "<layer>" CSV("4,0,0,0,0,0") "</layer></map>");
    assert_int_equal(pixel(0, 0), image_color(7, 7));
    assert_int_equal(pixel(1, 0), 0x123456ff);
    assert_int_equal(pixel(3, 3), image_color(10, 10));
    assert_string_equal(RP_ITEMS(rp_tiled_image, &compiled.images)->name, "keyed.png");
}

static void offsets_tall_tiles_and_hidden_layers_are_drawn_as_in_tiled(void **state) {
    (void)state;
    write_image("tall.png", 4, 7);
    preview(MAP
            ">" TILES "<tileset firstgid='5' tilewidth='4' tileheight='7'><tileoffset x='1'/>"
            "<image source='tall.png'/></tileset>"
            "<layer offsetx='2' parallaxx='0.5'>" CSV(
                "0,0,1,0,0,0") "</layer>"
                               "<layer>" CSV("0,0,0,5,0,0") "</layer>"
                                                            "<layer visible='0'>" CSV(
                                                                "1,1,1,1,1,1") "</layer></map>");
    assert_int_equal(preview_width, 14);
    assert_int_equal(pixel(10, 0), image_color(0, 0));
    assert_int_equal(pixel(1, 1), image_color(0, 0));
    assert_int_equal(pixel(4, 7), image_color(3, 6));
    assert_int_equal(pixel(0, 0), BLACK);
}

static void a_tall_preview_has_no_seams(void **state) {
    (void)state;
    enum { ROWS = 100 };
    rp_buffer text = {0};
    rp_buffer_print(&text,
                    "<map width='1' height='%d' tilewidth='4' tileheight='4'>" TILES
                    "<layer offsety='1'><data encoding='csv'>",
                    ROWS);
    for (int row = 0; row < ROWS; row++) rp_buffer_print(&text, "%d,", 1 + row % 3);
    rp_buffer_print(&text, "</data></layer></map>");
    preview((const char *)text.data);
    rp_buffer_free(&text);
    for (int y = 0; y < 4 * ROWS; y++) {
        assert_int_equal(pixel(0, y + 1), image_color(y / 4 % 3 * 4, y % 4));
    }
}

static const rp_asset tiles = {"tiles.png", RP_ASSET_IMAGE, .width = 16, .height = 4};
static const rp_asset *const assets[] = {&tiles, NULL};

/// The images that a sight 8 pixels square shows around `focus`. Returns how many there are.
static int film(rp_shot shot, rp_vec2 focus, rp_entities entities, rp_image_primitive seen[64]) {
    rp_picture *picture = rp_picture_create();
    shot.sight = rp_begin_sight(rp_picture_begin(picture, 8, 8), NULL, shot.scenery.level, focus,
                                (rp_rect){0, 0, 8, 8}, 1);
    rp_draw_level(&shot, &entities, 1);
    rp_picture_end(picture);
    int count = 0;
    rp_bytes list = rp_picture_primitives(picture);
    for (const rp_primitive *each; count < 64 && (each = rp_primitive_take(&list));) {
        if (each->kind == RP_PRIMITIVE_IMAGE) seen[count++] = *(const rp_image_primitive *)each;
    }
    rp_picture_destroy(picture);
    return count;
}

static void only_the_tiles_in_sight_are_drawn_whatever_the_size_of_the_map(void **state) {
    (void)state;
    enum { SIDE = 300 };
    rp_buffer text = {0};
    rp_buffer_print(&text,
                    "<map width='%d' height='%d' tilewidth='4' tileheight='4'>" TILES
                    "<layer><data encoding='csv'>",
                    SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) rp_buffer_print(&text, "1,");
    rp_buffer_print(&text, "</data></layer></map>");
    rp_shot shot = {.scenery = rp_scenery_of(compile((const char *)text.data), assets)};
    rp_buffer_free(&text);
    rp_image_primitive seen[64] = {0};
    assert_int_equal(film(shot, (rp_vec2){601, 601}, (rp_entities){0}, seen), 9);

    const rp_asset winter = {"winter.png", RP_ASSET_IMAGE, .width = 16, .height = 4};
    shot.scenery.images[0] = &winter;
    assert_int_equal(film(shot, (rp_vec2){0, 0}, (rp_entities){0}, seen), 4);
    assert_ptr_equal(seen[0].asset, &winter);
}

static void a_distant_layer_moves_by_its_divisor_and_tiles_animate(void **state) {
    (void)state;
    rp_shot shot = {.scenery = rp_scenery_of(
                        compile(MAP "parallaxoriginx='4'><tileset firstgid='1' " TILES_INSIDE
                                    "<tile id='0'><animation><frame tileid='2' duration='100'/>"
                                    "<frame tileid='3' duration='50'/></animation></tile></tileset>"
                                    "<layer parallaxx='0.5'>" CSV("0,1,0,0,0,0") "</layer></map>"),
                        assets)};
    rp_image_primitive seen[64] = {0};
    assert_int_equal(film(shot, (rp_vec2){4, 4}, (rp_entities){0}, seen), 1);
    assert_int_equal(seen[0].quad.origin.x, 4);
    assert_int_equal(seen[0].source.x, 8);
    shot.scenery.milliseconds = 150 + 100;
    assert_int_equal(film(shot, (rp_vec2){8, 4}, (rp_entities){0}, seen), 1);
    assert_int_equal(seen[0].quad.origin.x, 2);
    assert_int_equal(seen[0].source.x, 12);
}

static void count_touch(const rp_stage *stage, rp_entity *self, rp_character *by) {
    (void)stage, (void)by;
    self->stamp++;
}

static int stay(void *subject) {
    (void)subject;
    return RP_REST;
}

static const rp_machine_step staying[] = {stay};
#define WALKER RP_CHARACTER_KIND, .steps = staying, .width = RP_FIXED(2), .height = RP_FIXED(2)
RP_KINDS_BEGIN
static const rp_kind kinds[] = {
    {RP_ENTITY_KIND, .name = "coin", .touch = count_touch},
    {WALKER, .name = "walker"},
    {WALKER, .name = "flier", .gravity = 0},
};
RP_KINDS_END

static rp_stage stage_for(const char *text) {
    const rp_level *level = compile(text);
    return (rp_stage){NULL, level, rp_level_terrain(level), kinds, RP_COUNT(kinds)};
}

static void entities_are_drawn_between_the_layers_around_their_own(void **state) {
    (void)state;
    rp_stage stage = stage_for(MAP ">" TILES "<layer>" CSV(
        "1,0,0,0,0,0") "</layer><objectgroup>"
                       "<object type='coin' gid='3' y='4'/><object gid='2' y='4'/>"
                       "</objectgroup><layer>" CSV("4,0,0,0,0,0") "</layer></map>");
    rp_entity coin;
    assert_int_equal(rp_place_entities(&stage, RP_ENTITIES(&coin, 0), false), -1);
    assert_int_equal(rp_place_entities(&stage, RP_ENTITIES(&coin, 1), false), 1);
    rp_shot shot = {.scenery = rp_scenery_of(stage.level, assets), .kinds = kinds};
    rp_image_primitive seen[64] = {0};
    assert_int_equal(film(shot, (rp_vec2){0, 0}, RP_ENTITIES(&coin, 1), seen), 4);
    for (int i = 0; i < 4; i++) assert_int_equal(seen[i].source.x, 4 * i);
}

static void a_kind_inherits_all_that_it_does_not_override(void **state) {
    (void)state;
    rp_stage stage = stage_for(MAP "><objectgroup><object type='flier' x='8' y='3'/>"
                                   "<object type='walker' x='2' y='3'/></objectgroup></map>");
    rp_character both[2] = {0};
    assert_int_equal(rp_place_entities(&stage, RP_ENTITIES(both, 2), true), 2);
    for (int tick = 0; tick < 20; tick++) rp_update_entities(&stage, RP_ENTITIES(both, 2));
    assert_int_equal(both[0].y, RP_FIXED(8));
    assert_int_equal(both[0].hits, RP_HIT_FLOOR);
    assert_int_equal(both[1].y, RP_FIXED(3));
    assert_int_equal(both[1].machine.age, 20);
}

static void touching_finds_just_what_a_look_at_every_entity_does(void **state) {
    (void)state;
    enum { COUNT = 50 };
    rp_random random = {5};
    rp_buffer text = {0};
    rp_buffer_print(&text, MAP "><objectgroup>");
    for (int i = 0; i < COUNT; i++) {
        rp_buffer_print(&text, "<object type='coin' height='4' x='%d' ",
                        rp_random_below(&random, 99));
        rp_buffer_print(&text, "width='%d'/>", rp_random_between(&random, 1, 8));
    }
    rp_buffer_print(&text, "</objectgroup></map>");
    rp_stage stage = stage_for((const char *)text.data);
    rp_buffer_free(&text);
    for (int x = -10; x < 115; x++) {
        rp_entity coins[COUNT];
        rp_place_entities(&stage, RP_ENTITIES(coins, COUNT), false);
        rp_aabb box = {RP_FIXED(x), 0, RP_FIXED(3), RP_FIXED(3)};
        rp_touch_entities(&stage, RP_ENTITIES(coins, COUNT), RP_FIXED(8), box, NULL);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(coins[i].stamp,
                             rp_boxes_overlap(box, rp_entity_object(stage.level, &coins[i])->box));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_flips_are_drawn_as_tiled_defines_them),
        cmocka_unit_test(margin_spacing_and_colour_key_are_applied),
        cmocka_unit_test(offsets_tall_tiles_and_hidden_layers_are_drawn_as_in_tiled),
        cmocka_unit_test(a_tall_preview_has_no_seams),
        cmocka_unit_test(only_the_tiles_in_sight_are_drawn_whatever_the_size_of_the_map),
        cmocka_unit_test(a_distant_layer_moves_by_its_divisor_and_tiles_animate),
        cmocka_unit_test(entities_are_drawn_between_the_layers_around_their_own),
        cmocka_unit_test(a_kind_inherits_all_that_it_does_not_override),
        cmocka_unit_test(touching_finds_just_what_a_look_at_every_entity_does),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
