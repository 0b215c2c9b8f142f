// What it costs to compile a Tiled map and to draw a frame of it, by the size of the map.
#include "core/picture.h"
#include "kit/layers.h"
#include "maps.h"

#include <reprise/random.h>

#include <time.h>

enum { AS_CSV = PACK_ZSTD + 1, AS_XML, FRAMES = 4000, RUNS = 5 };

static double seconds_since(clock_t start) {
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void write_map(int side, int format) {
    size_t count = (size_t)side * side;
    uint32_t *gids = rp_allocate(count, sizeof *gids);
    rp_random random = {1};
    for (size_t i = 0; i < count; i++) gids[i] = (uint32_t)rp_random_between(&random, 1, 4);
    rp_buffer text = {0};
    rp_buffer_print(&text,
                    "<map width='%d' height='%d' tilewidth='4' tileheight='4'>" TILES "<layer>",
                    side, side);
    if (format < AS_CSV) {
        print_base64(&text, gids, count, format);
    } else {
        rp_buffer_print(&text, format == AS_CSV ? "<data encoding='csv'>" : "<data>");
        for (size_t i = 0; i < count; i++) {
            rp_buffer_print(&text, format == AS_CSV ? "%u," : "<tile gid='%u'/>\n", gids[i]);
        }
        rp_buffer_print(&text, "</data>");
    }
    rp_buffer_print(&text, "</layer></map>");
    write_text("map.tmx", (const char *)text.data);
    rp_buffer_free(&text);
    free(gids);
}

/// Leaves the level in `compiled`.
static void time_compiling(int side, int format) {
    static const char *const names[] = {"base64", "zlib", "gzip", "zstd", "CSV", "XML"};
    write_map(side, format);
    rp_error error;
    clock_t start = clock();
    for (int run = 0; run < RUNS; run++) {
        rp_tiled_free(&compiled);
        if (!rp_tiled_compile(&compiled, "map.tmx", &error)) fail_msg("%s", error.message);
    }
    printf("compile %4d x %-4d %-6s %8.2f ms\n", side, side, names[format],
           seconds_since(start) * 1e3 / RUNS);
}

/// A camera that shows 40 by 24 tiles crosses the whole map.
static void time_drawing(void) {
    const rp_asset tiles = {"tiles.png", RP_ASSET_IMAGE, .width = 16, .height = 4};
    const rp_level *level = RP_ITEMS(rp_level, &compiled.level);
    rp_picture *picture = rp_picture_create();
    clock_t start = clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        rp_scenery scenery = rp_scenery_of(level, (const rp_asset *[]){&tiles, NULL});
        float along = (float)frame / FRAMES;
        rp_vec2 focus = {80 + along * (level->columns - 40) * 4,
                         48 + along * (level->rows - 24) * 4};
        rp_sight sight = rp_begin_sight(rp_picture_begin(picture, 1280, 768), NULL, level, focus,
                                        (rp_rect){0, 0, 1280, 768}, 8);
        rp_draw_layer(&sight, &scenery, 0);
        rp_picture_end(picture);
    }
    printf("draw    %4d x %-4d        %8.2f us a frame, up to its list of primitives\n",
           level->columns, level->rows, seconds_since(start) * 1e6 / FRAMES);
    rp_picture_destroy(picture);
}

int main(void) {
    if (enter_scratch(NULL) != 0) return 1;
    time_compiling(50, AS_CSV);
    time_drawing();
    for (int format = 0; format <= AS_XML; format++) time_compiling(1000, format);
    time_drawing();
    time_compiling(4000, PACK_ZSTD);
    time_drawing();
    return leave_scratch(NULL);
}
