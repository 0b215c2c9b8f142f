#include "maps.h"

#include <string.h>

#define assert_text(level, span, expected) assert_string_equal(rp_level_text(level, span), expected)

static int tile_at(const rp_level *level, int z, int column, int row) {
    uint16_t cell = rp_layer_cell(level, rp_level_layer(level, z), column, row);
    return cell ? (int)rp_layer_tile(rp_level_layer(level, z), cell) : -1;
}

static void assert_compiles_to(const char *text, const rp_buffer *expected) {
    compile(text);
    assert_int_equal(compiled.warnings.size, 0);
    assert_int_equal(compiled.level.size, expected->size);
    assert_memory_equal(compiled.level.data, expected->data, expected->size);
}

static void every_encoding_gives_the_same_level(void **state) {
    (void)state;
    const uint32_t gids[] = {1, 0, 0x80000002, 4, 0x60000003, 0};
    const rp_level *level =
        compile(MAP ">" TILES "<layer>" CSV("1,0,2147483650,\n4,1610612739,0") "</layer></map>");
    assert_int_equal(rp_layer_cell(level, rp_level_layer(level, 0), 2, 0), 2 | RP_TILE_FLIP_X);
    assert_int_equal(rp_layer_cell(level, rp_level_layer(level, 0), 1, 1),
                     3 | RP_TILE_FLIP_Y | RP_TILE_FLIP_DIAGONAL);
    assert_int_equal(tile_at(level, 0, 0, 1), 3);
    assert_int_equal(tile_at(level, 0, 3, 0), -1);
    rp_buffer expected = {0};
    rp_buffer_append(&expected, compiled.level.data, compiled.level.size);

    assert_compiles_to(MAP ">" TILES "<layer><data><tile gid='1'/><tile/><tile gid='2147483650'/>\n"
                           "<tile gid='4'></tile><tile gid='1610612739'/><tile gid='0'/>"
                           "</data></layer></map>",
                       &expected);
    assert_compiles_to("\xef\xbb\xbf<?xml version='1.0'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>" MAP
                       ">" TILES "<layer>" CSV("\r\n 1, 0 ,2147483650,<!-- note -->\r\n\r\n"
                                               "\t4,1610612739,0,\r\n") "</layer></map>",
                       &expected);
    for (packing how = PACK_NONE; how <= PACK_ZSTD; how++) {
        rp_buffer text = {0};
        rp_buffer_print(&text, MAP ">" TILES "<layer>");
        print_base64(&text, gids, RP_COUNT(gids), how);
        rp_buffer_print(&text, "</layer></map>");
        assert_compiles_to((const char *)text.data, &expected);
        rp_buffer_free(&text);
    }
    rp_buffer_free(&expected);
}

static void tilesets_are_numbered_on_whatever_their_first_gids(void **state) {
    (void)state;
    write_image("sets/spaced.png", 11, 11);
    write_text("sets/spaced.tsx", "<tileset name='spaced' tilewidth='4' tileheight='4' margin='1' "
                                  "spacing='1'><image source='spaced.png'/></tileset>");
    const rp_level *level =
        compile(MAP ">" TILES "<tileset firstgid='50' source='sets/spaced.tsx'/>"
                    "<layer>" CSV("4,50,53,0,0,0") "</layer>"
                                                   "<layer>" CSV("0,0,0,0,51,0") "</layer></map>");
    assert_int_equal(tile_at(level, 0, 0, 0), 3);
    assert_int_equal(tile_at(level, 0, 2, 0), 7);
    assert_int_equal(tile_at(level, 1, 1, 1), 5);
    assert_text(level, rp_find_tileset(level, 4)->tags.name, "spaced");
    assert_int_equal(rp_find_tileset(level, 4)->tile_count, 4);
    assert_int_equal(rp_level_layer(level, 0)->tileset, -1);
    assert_int_equal(rp_level_layer(level, 1)->tileset, 1);
    assert_int_equal(rp_level_layer(level, 1)->cells.count, 1);
}

static void an_infinite_map_is_cropped_to_its_tiles(void **state) {
    (void)state;
    const rp_level *level =
        compile(MAP "infinite='1'>" TILES "<layer><data encoding='csv'>"
                    "<chunk x='-4' y='-2' width='2' height='2'>0,0,0,1</chunk>"
                    "<chunk x='4' y='2' width='2' height='2'>2,0,0,0</chunk></data></layer>"
                    "<layer><data encoding='csv'/></layer>"
                    "<objectgroup><object x='0' y='0'/></objectgroup></map>");
    assert_int_equal(level->columns, 8);
    assert_int_equal(level->rows, 4);
    assert_int_equal(tile_at(level, 0, 0, 0), 0);
    assert_int_equal(tile_at(level, 0, 7, 3), 1);
    assert_int_equal(rp_level_object(level, 0)->box.x, RP_FIXED(12));
    assert_int_equal(rp_level_object(level, 0)->box.y, RP_FIXED(4));
}

static void groups_fold_into_their_layers(void **state) {
    (void)state;
    const rp_level *level =
        compile(MAP ">" TILES "<group offsetx='10' parallaxx='0.5' opacity='0.5' visible='0'>"
                    "<properties><property name='depth' type='int' value='3'/></properties>"
                    "<group offsetx='0.5' offsety='-2' tintcolor='#ff0000' parallaxy='0.333'>"
                    "<layer name='far' parallaxx='0.5'>" CSV(
                        "1,1,1,1,1,1") "</layer>"
                                       "<objectgroup offsety='1'><object x='1' "
                                       "y='1'/></objectgroup></group></group>"
                                       "<imagelayer parallaxx='0' parallaxy='0.75' "
                                       "repeatx='1'><image source='tiles.png'/>"
                                       "</imagelayer></map>");
    const rp_layer *far = rp_level_layer(level, 0), *backdrop = rp_level_layer(level, 2);
    assert_text(level, far->tags.name, "far");
    assert_int_equal(far->offset_x, RP_FIXED(10.5));
    assert_int_equal(far->parallax_x.divisor, 4);
    assert_int_equal(far->parallax_y.divisor, 3);
    assert_int_equal(far->tint, 0xff000080);
    assert_false(far->visible);
    assert_int_equal(rp_property_integer(level, &far->tags, "depth", 0), 3);
    assert_int_equal(rp_level_object(level, 0)->box.x, RP_FIXED(11.5));
    assert_int_equal(rp_level_object(level, 0)->box.y, 0);
    assert_int_equal(rp_level_object(level, 0)->z, 1);
    assert_true(backdrop->visible && backdrop->repeat_x && !backdrop->repeat_y);
    assert_int_equal(backdrop->parallax_x.multiplier, 0);
    assert_memory_equal(&backdrop->parallax_y, (&(rp_parallax){3, 4}), sizeof(rp_parallax));
    assert_int_equal(level->images.count, 1);
}

static void objects_keep_their_class_shape_and_exact_place(void **state) {
    (void)state;
    const rp_level *level = compile(
        MAP
        ">" TILES "<objectgroup draworder='index'>"
        "<object id='7' name='a' type='old' x='1.25' y='9' width='2.5' height='3' rotation='45'/>"
        "<object id='8' class='new' x='-0.5'><point/></object>"
        "<object id='9' visible='0'><polygon points='0,0 2.5,-1 3,4'/></object>"
        "<object id='10' gid='2147483650' x='4' y='12' width='8' height='8'/>"
        "<object id='11' gid='1' x='4' y='12' rotation='90'/>"
        "<object id='12'><text>Hi &amp; bye</text></object></objectgroup></map>");
    const rp_object *first = rp_level_object(level, 0), *polygon = rp_find_object(level, 9);
    assert_text(level, first->tags.class_name, "old");
    assert_int_equal(first->box.x, RP_FIXED(1.25));
    assert_int_equal(first->box.width, RP_FIXED(2.5));
    assert_int_equal(first->rotation, RP_FIXED(45));
    assert_text(level, rp_find_object(level, 8)->tags.class_name, "new");
    assert_int_equal(rp_find_object(level, 8)->shape, RP_SHAPE_POINT);
    assert_false(polygon->visible);
    assert_int_equal(polygon->points.count, 3);
    assert_int_equal(RP_LEVEL_ITEMS(rp_level_point, level, polygon->points)[1].x, RP_FIXED(2.5));
    assert_int_equal(rp_find_object(level, 10)->box.y, RP_FIXED(4));
    assert_int_equal(rp_find_object(level, 10)->flips, RP_TILE_FLIP_X);
    assert_int_equal(rp_find_object(level, 11)->box.x, RP_FIXED(8));
    assert_int_equal(rp_find_object(level, 11)->box.y, RP_FIXED(12));
    assert_text(level, rp_find_property(level, &rp_find_object(level, 12)->tags, "text")->text,
                "Hi & bye");
    assert_null(rp_find_object(level, 13));
}

static void an_object_overrides_its_template_which_overrides_its_tile(void **state) {
    (void)state;
    write_image("sets/foes.png", 8, 4);
    write_text("sets/foes.tsx", "<tileset tilewidth='4' tileheight='4' objectalignment='center'>"
                                "<image source='foes.png'/><tile id='1' class='bat'><properties>"
                                "<property name='a' value='1'/><property name='b' value='1'/>"
                                "<property name='c' value='1'/></properties></tile></tileset>");
    write_text("sets/bat.tx", "<template><tileset firstgid='1' source='foes.tsx'/>"
                              "<object name='bat' gid='2' width='6' height='6'><properties>"
                              "<property name='b' value='2'/><property name='c' value='2'/>"
                              "</properties></object></template>");
    const rp_level *level =
        compile(MAP ">" TILES "<objectgroup><object template='sets/bat.tx' x='10' y='10' width='8'>"
                    "<properties><property name='c' value='3'/></properties></object>"
                    "<object template='./sets/bat.tx' y='20' type='boss'/></objectgroup></map>");
    const rp_object *bat = rp_level_object(level, 0);
    assert_text(level, bat->tags.class_name, "bat");
    assert_int_equal(bat->tile, 5);
    assert_int_equal(bat->box.x, RP_FIXED(6));
    assert_int_equal(bat->box.y, RP_FIXED(7));
    assert_int_equal(rp_property_integer(level, &bat->tags, "a", 0), 1);
    assert_int_equal(rp_property_integer(level, &bat->tags, "b", 0), 2);
    assert_int_equal(rp_property_integer(level, &bat->tags, "c", 0), 3);
    assert_text(level, rp_level_object(level, 1)->tags.class_name, "boss");
    assert_int_equal(level->tilesets.count, 2);
    assert_int_equal(compiled.warnings.size, 0);
}

static void properties_of_every_type_are_kept(void **state) {
    (void)state;
    const rp_level *level =
        compile(MAP "><properties><property name='i' type='int' value='-7'/>"
                    "<property name='f' type='float' value='0.75'/>"
                    "<property name='b' type='bool' value='true'/>"
                    "<property name='c' type='color' value='#80112233'/>"
                    "<property name='o' type='object' value='12'/>"
                    "<property name='s'>two\nlinés</property>"
                    "<property name='k' type='class' propertytype='Key'><properties>"
                    "<property name='n' type='int' value='5'/></properties></property>"
                    "</properties></map>");
    const rp_tags *tags = &level->tags;
    assert_int_equal(rp_property_integer(level, tags, "i", 0), -7);
    assert_int_equal(rp_find_property(level, tags, "f")->number, RP_FIXED(0.75));
    assert_int_equal(rp_property_integer(level, tags, "b", 0), 1);
    assert_int_equal((rp_color)rp_property_integer(level, tags, "c", 0), 0x11223380);
    assert_int_equal(rp_property_integer(level, tags, "o", 0), 12);
    assert_text(level, rp_find_property(level, tags, "s")->text, "two\nlinés");
    assert_int_equal(rp_property_integer(level, tags, "k.n", 0), 5);
    assert_int_equal(rp_property_integer(level, tags, "unset", 99), 99);
}

static void terrain_comes_from_tiles_layers_and_rectangles(void **state) {
    (void)state;
    const rp_level *level = compile(
        MAP "><tileset firstgid='1' " TILES_INSIDE "<tile id='0' type='solid'/>"
            "<tile id='1' class='one_way'><properties><property name='terrain' value='8'/>"
            "</properties></tile></tileset>"
            "<layer>" CSV(
                "1,2,3,0,0,0") "</layer>"
                               "<layer class='Solid' visible='0' offsety='4'>" CSV(
                                   "3,0,0,0,0,0") "</layer>"
                                                  "<layer parallaxx='0.5'>" CSV(
                                                      "1,1,1,1,1,1") "</layer>"
                                                                     "<objectgroup><object x='7.5' "
                                                                     "y='0' width='4' "
                                                                     "height='8'><properties>"
                                                                     "<property name='terrain' "
                                                                     "type='int' "
                                                                     "value='32'/></properties></"
                                                                     "object></objectgroup>"
                                                                     "</map>");
    const uint8_t expected[] = {1, 10, 32, 1, 0, 32};
    assert_memory_equal(rp_level_terrain(level).cells, expected, sizeof expected);
}

static void what_the_level_leaves_out_is_named_once_with_its_line(void **state) {
    (void)state;
    compile(MAP "nextobjectid='4'><editorsettings/>\n<tileset firstgid='1' " TILES_INSIDE "\n"
                "<tile id='0'><objectgroup/></tile><tile id='1'><objectgroup/></tile></tileset>\n"
                "<layer class='solid' mode='add' offsetx='1'>" CSV(
                    "1,1,1,1,1,1") "</layer>\n"
                                   "<objectgroup><object type='solid' width='8' "
                                   "height='8'><ellipse/></object>"
                                   "</objectgroup></map>");
    const char *warnings = (const char *)compiled.warnings.data;
    assert_contains(warnings, "map.tmx:3: the level leaves out <objectgroup> in <tile>");
    assert_contains(warnings, "map.tmx:4: the level leaves out mode of <layer>");
    assert_contains(warnings, "map.tmx:4: nothing collides with this layer");
    assert_contains(warnings, "map.tmx:5: nothing collides with this object");
    int lines = 0;
    for (const char *c = warnings; *c; c++) lines += *c == '\n';
    assert_int_equal(lines, 4);
}

static void what_older_versions_of_tiled_saved_loads_quietly(void **state) {
    (void)state;
    const rp_level *level =
        compile(MAP "><properties><property name='' value=''/><property name='a' value='7'/>"
                    "</properties><objectgroup x='0' y='0' width='40' height='30'/>"
                    "<imagelayer x='5' y='6' width='40' height='30'/></map>");
    assert_int_equal(compiled.warnings.size, 0);
    assert_int_equal(rp_find_property(level, &level->tags, "a")->number, RP_FIXED(7));
    const rp_layer *image = rp_level_layer(level, 1);
    assert_int_equal(image->offset_x, RP_FIXED(5));
    assert_int_equal(image->offset_y, RP_FIXED(6));

    compile(MAP "><objectgroup x='2'/></map>");
    assert_contains((const char *)compiled.warnings.data, "leaves out x and y of <objectgroup>");
}

static void other_bytes_are_not_taken_for_a_level(void **state) {
    (void)state;
    compile(MAP "/>");
    rp_asset asset = {.bytes = compiled.level.data, .size = compiled.level.size - 1};
    assert_null(rp_level_of(&asset));
    asset.size++;
    compiled.level.data[3]++;
    assert_null(rp_level_of(&asset));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_level),
        cmocka_unit_test(tilesets_are_numbered_on_whatever_their_first_gids),
        cmocka_unit_test(an_infinite_map_is_cropped_to_its_tiles),
        cmocka_unit_test(groups_fold_into_their_layers),
        cmocka_unit_test(objects_keep_their_class_shape_and_exact_place),
        cmocka_unit_test(an_object_overrides_its_template_which_overrides_its_tile),
        cmocka_unit_test(properties_of_every_type_are_kept),
        cmocka_unit_test(terrain_comes_from_tiles_layers_and_rectangles),
        cmocka_unit_test(what_the_level_leaves_out_is_named_once_with_its_line),
        cmocka_unit_test(what_older_versions_of_tiled_saved_loads_quietly),
        cmocka_unit_test(other_bytes_are_not_taken_for_a_level),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
