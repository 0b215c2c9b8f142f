#include "maps.h"

#include <string.h>

typedef struct bad_map {
    const char *text, *message;
} bad_map;

#define SIZED "width='3' height='2' tilewidth='4' tileheight='4'"
#define WITH_LAYER(inside) MAP ">" TILES "\n<layer>" inside "</layer></map>"
#define WITH_TILESET(rest) MAP ">\n<tileset firstgid='1' " rest "</tileset></map>"
#define WITH_OBJECT(object) MAP ">" TILES "<objectgroup>\n" object "</objectgroup></map>"

static void assert_refused(const bad_map *maps, int count) {
    for (int i = 0; i < count; i++) {
        const char *message = refusal(maps[i].text);
        assert_contains(message, maps[i].message);
        assert_contains(message, "; "); // What to do follows it.
    }
}

static void what_is_not_supported_is_refused(void **state) {
    (void)state;
    write_text("set.tsj", "{\"tiles\": []}");
    const bad_map maps[] = {
        {"\n<map orientation='isometric' " SIZED "/>", "map.tmx:2: isometric maps are not"},
        {"<map orientation='hexagonal' " SIZED "/>", "map.tmx:1: hexagonal maps are not"},
        {"<map orientation='staggered' " SIZED "/>", "map.tmx:1: staggered maps are not"},
        {" {\"layers\": []}", "map.tmx:1: this is JSON"},
        {WITH_TILESET("source='set.tsj'>"), "map.tmx:2: set.tsj is JSON"},
        {WITH_TILESET("name='all'><tile id='0'><image source='tiles.png'/></tile>"),
         "map.tmx:2: the tileset \"all\" is a collection of images"},
        {WITH_TILESET("tilewidth='4' tileheight='4'><image format='png'><data/></image>"),
         "map.tmx:2: this image names no file"},
        {WITH_LAYER("<data encoding='base64' compression='lz4'/>"),
         "map.tmx:2: compression \"lz4\""},
        {"<!DOCTYPE map [<!ENTITY a 'b'>]>" MAP "/>", "map.tmx:1: XML entities"},
    };
    assert_refused(maps, RP_COUNT(maps));
}

static void a_missing_or_wrong_file_is_named_where_it_is_used(void **state) {
    (void)state;
    write_text("sets/lost.tsx", "<tileset tilewidth='4' tileheight='4'>\n\n<image source='no.png'/>"
                                "</tileset>");
    write_text("text.png", "not a picture");
    write_image("sets/tiles.png", 8, 4);
    const bad_map maps[] = {
        {WITH_TILESET("source='no.tsx'>"), "map.tmx:2: cannot read no.tsx"},
        {WITH_TILESET("source='sets/lost.tsx'>"), "sets/lost.tsx:3: cannot read sets/no.png"},
        {WITH_TILESET("source='sets'>"), "map.tmx:2: sets is not a file"},
        {WITH_TILESET("source='map.tmx'>"), "map.tmx:1: this is a <map>"},
        {WITH_OBJECT("<object template='no.tx'/>"), "map.tmx:2: cannot read no.tx"},
        {WITH_TILESET("tilewidth='4' tileheight='4'><image source='text.png'/>"),
         "map.tmx:2: cannot decode text.png"},
        {WITH_TILESET("columns='8' " TILES_INSIDE), "map.tmx:2: tiles.png has 4 columns"},
        {MAP ">" TILES "\n<imagelayer><image source='sets/tiles.png'/></imagelayer></map>",
         "map.tmx:2: a game knows images by name"},
    };
    assert_refused(maps, RP_COUNT(maps));
}

static void damage_is_refused_at_its_line(void **state) {
    (void)state;
    const bad_map maps[] = {
        {"", "map.tmx:1: this is empty"},
        {MAP ">\n<layer>\n</map>", "map.tmx:3: this is not well-formed XML"},
        {"<?xml version='1.0' encoding='UTF-7'?>\xff<map/>", "map.tmx:1: this is not well-formed"},
        {"<map height='2'/>", "map.tmx:1: width is missing"},
        {WITH_LAYER(""), "map.tmx:2: this layer has no <data>"},
        {WITH_LAYER(CSV("1,1,1,1,1")), "map.tmx:2: there are 5 cells"},
        {WITH_LAYER(CSV("1,1,1,1,1,1,1")), "map.tmx:2: there are 7 cells"},
        {WITH_LAYER(CSV("\n1,1,1,\n1,x,1")), "map.tmx:4: \"x\" is not a tile's number"},
        {WITH_LAYER(CSV("1,1,1,1,1,4294967296")), "map.tmx:2: \"4294967296\" is not"},
        {WITH_LAYER(CSV("\n1,1,1,\n5,1,1")), "map.tmx:4: tile 5 at column 0, row 1 is in no"},
        {WITH_LAYER("<data encoding='base64'>A*AA</data>"), "map.tmx:2: this layer's data is"},
        {WITH_LAYER("<data encoding='base64' compression='zstd'>AAAA</data>"), "data is damaged"},
        {WITH_OBJECT("<object gid='9'/>"), "map.tmx:2: this object's tile 9 is in no tileset"},
        {WITH_OBJECT("<object x='1,5'/>"), "map.tmx:2: x is \"1,5\""},
        {WITH_OBJECT("<object y='nan'/>"), "map.tmx:2: y is \"nan\""},
        {WITH_OBJECT("<object><polygon points='0,0 1'/></object>"), "map.tmx:2: cannot read \"1\""},
    };
    assert_refused(maps, RP_COUNT(maps));
}

static void a_map_past_a_limit_is_refused(void **state) {
    (void)state;
    write_image("vast.png", 128, 128);
    write_image("wide.png", 16385, 1);
    const bad_map maps[] = {
        {WITH_TILESET("tilewidth='1' tileheight='1'><image source='wide.png'/>"),
         "map.tmx:2: wide.png is over 16384 pixels"},
        {"<map width='9000' height='9000' tilewidth='4' tileheight='4'/>", "9000 by 9000 tiles"},
        {MAP "infinite='1'>" TILES "<layer><data encoding='csv'>"
             "<chunk x='-900000' y='-900000' width='1' height='1'>1</chunk>"
             "<chunk x='900000' y='900000' width='1' height='1'>1</chunk></data></layer></map>",
         "a map may have 16777216 cells"},
        {MAP "><tileset firstgid='1' tilewidth='1' tileheight='1'><image source='vast.png'/>"
             "</tileset><layer>" CSV("1,9000,0,0,0,0") "</layer></map>",
         "within 8191 of each other"},
    };
    assert_refused(maps, RP_COUNT(maps));

    rp_buffer nested = {0};
    rp_buffer_print(&nested, MAP ">");
    for (int i = 0; i < 10000; i++) rp_buffer_print(&nested, "<group>");
    assert_contains(refusal((const char *)nested.data), "nested too deeply");
    rp_buffer_free(&nested);
}

static void a_line_number_is_right_in_a_very_long_file(void **state) {
    (void)state;
    rp_buffer text = {0};
    rp_buffer_print(&text, MAP ">");
    memset(rp_buffer_extend(&text, 70000), '\n', 70000);
    rp_buffer_print(&text, "<layer/></map>");
    assert_contains(refusal((const char *)text.data), "map.tmx:70001: ");
    rp_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_supported_is_refused),
        cmocka_unit_test(a_missing_or_wrong_file_is_named_where_it_is_used),
        cmocka_unit_test(damage_is_refused_at_its_line),
        cmocka_unit_test(a_map_past_a_limit_is_refused),
        cmocka_unit_test(a_line_number_is_right_in_a_very_long_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
