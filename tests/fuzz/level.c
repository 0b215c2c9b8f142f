// Tiled maps: compiled, and then drawn as a game would. What follows a form feed in the input is a
// second file, "other", for the map to use as a tileset or a template.
#include "fuzz.h"

#include "core/picture.h"
#include "kit/layers.h"
#include "tiled/tiled.h"

#define FOLDER REPRISE_BUILD "/tests/fuzz/"

/// Not rp_file_write(), which waits for the disk.
static void put_file(const char *path, rp_bytes contents) {
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file && fwrite(contents.data, 1, contents.size, file) == contents.size);
    FUZZ_REQUIRE(fclose(file) == 0);
}

static void draw(const rp_tiled *map) {
    const rp_level *level =
        rp_level_of(&(rp_asset){.bytes = map->level.data, .size = map->level.size});
    FUZZ_REQUIRE(level);
    rp_asset images[RP_MAX_LEVEL_IMAGES];
    rp_scenery scenery = {level, .milliseconds = 150};
    for (int i = 0; i < RP_LENGTH(rp_tiled_image, &map->images); i++) {
        const rp_tiled_image *image = &RP_ITEMS(rp_tiled_image, &map->images)[i];
        images[i] =
            (rp_asset){image->name, RP_ASSET_IMAGE, .width = image->width, .height = image->height};
        scenery.images[i] = &images[i];
    }
    const rp_view view = {64, 48};
    rp_picture *picture = rp_picture_create();
    const rp_sight sight =
        rp_begin_sight(rp_picture_begin(picture, view.width, view.height), &view, level,
                       (rp_vec2){8, 8}, (rp_rect){0, 0, view.width, view.height}, 1);
    for (uint32_t z = 0; z < level->layers.count; z++) rp_draw_layer(&sight, &scenery, z);
    rp_end_sight(&sight);
    rp_picture_end(picture);
    rp_picture_destroy(picture);
}

bool fuzz_try(rp_bytes input) {
    static const char image[13 + 16 * 16] = "P5 16 16 255\n";
    const uint8_t *split = memchr(input.data, '\f', input.size);
    const size_t map_size = split ? (size_t)(split - input.data) : input.size;
    put_file(FOLDER "map.tmx", rp_bytes_up_to(input, map_size));
    put_file(FOLDER "other", rp_bytes_from(input, map_size + 1));
    put_file(FOLDER "tiles.pgm", (rp_bytes){(const uint8_t *)image, sizeof image});

    rp_tiled map;
    rp_error error = {0};
    const bool valid = rp_tiled_compile(&map, FOLDER "map.tmx", &error);
    FUZZ_REQUIRE(valid || error.message[0]);
    if (valid) draw(&map);
    rp_tiled_free(&map);
    return valid;
}

#define MAP "<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'"
#define TILES                                                                                    \
    " name='t' tilewidth='8' tileheight='8' margin='0' spacing='0' columns='2' tilecount='4'>"   \
    "<tileoffset x='1' y='0'/><image source='tiles.pgm' trans='ff00ff' width='16' height='16'/>" \
    "<tile id='1' type='solid'><animation><frame tileid='0' duration='100'/>"                    \
    "<frame tileid='2' duration='100'/></animation></tile></tileset>"
#define START MAP "><tileset firstgid='1'" TILES
#define LAYER(data) "<layer name='l' width='2' height='2'><data" data "</data></layer>"
#define BASE64(compression, text) \
    START LAYER(" encoding='base64' compression='" compression "'>" text) "</map>"

void fuzz_make_seeds(void) {
    fuzz_add_text(START LAYER("><tile gid='1'/><tile/><tile gid='2'/><tile/>") "</map>");
    fuzz_add_text(START LAYER(" encoding='base64'>AQAAAAIAAAADAACAAAAAAA==") "</map>");
    fuzz_add_text(BASE64("zlib", "eJxjZGBgYGJgYGBmYGhgAAIAAtAAhw=="));
    fuzz_add_text(BASE64("gzip", "H4sIAAAAAAAAA2NkYGBgYmBgYGZgaGAAAgAq84GREAAAAA=="));
    fuzz_add_text(BASE64("zstd", "KLUv/QRYgQAAAQAAAAIAAAADAACAAAAAAN82zro="));
    // clang-format off
    fuzz_add_text(MAP " infinite='1' renderorder='left-up'><tileset firstgid='1' source='other'/>"
                  "<group offsetx='1.5' parallaxx='0.5' opacity='0.5' tintcolor='#80ff0000'>"
                  LAYER(" encoding='csv'><chunk x='-2' y='0' width='2' height='2'>1,2,0,4</chunk>")
                  "</group></map>\f<tileset" TILES);
    fuzz_add_text(START "<imagelayer repeatx='1' parallaxy='2'><image source='tiles.pgm'/></imagelayer>"
                  "<objectgroup><object id='1' template='other' x='1' y='2.25'/>"
                  "<object id='2' gid='2' x='0' y='8' width='8' height='8' rotation='30'/>"
                  "<object id='3' x='0' y='0'><polygon points='0,0 4,4 -1,3'/></object>"
                  "<object id='4' type='one_way' x='0' y='8' width='8' height='8'/></objectgroup></map>\f"
                  "<template><object class='door' width='4' height='4'><ellipse/><properties>"
                  "<property name='n' type='int' value='7'/><property name='c' type='class'>"
                  "<properties><property name='f' type='float' value='0.5'/></properties>"
                  "</property></properties></object></template>");
    // clang-format on
}
