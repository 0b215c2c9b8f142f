#include "maps.h"

#include "sys/file.h"

#include <SDL_image.h>
#include <glob.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

rp_tiled compiled;
static char folder[] = "/tmp/reprise-tiled-XXXXXX";

int enter_scratch(void **state) {
    (void)state;
    if (!mkdtemp(folder) || chdir(folder) != 0 || mkdir("sets", 0700) != 0) return -1;
    write_image("tiles.png", 16, 4);
    return 0;
}

int leave_scratch(void **state) {
    (void)state;
    rp_tiled_free(&compiled);
    glob_t files;
    glob("sets/*", 0, NULL, &files);
    glob("*", GLOB_APPEND, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) remove(files.gl_pathv[i]);
    globfree(&files);
    return rmdir(folder);
}

rp_color image_color(int x, int y) {
    return (rp_color)(x + 1) << 24 | (rp_color)(y + 1) << 16 | 0x80ff;
}

void write_image(const char *path, int width, int height) {
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA8888);
    for (int i = 0; i < width * height; i++) {
        ((rp_color *)image->pixels)[i] = image_color(i % width, i / width);
    }
    assert_int_equal(strstr(path, ".bmp") ? SDL_SaveBMP(image, path) : IMG_SavePNG(image, path), 0);
    SDL_FreeSurface(image);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static bool try_compile(const char *text, rp_error *error) {
    rp_tiled_free(&compiled);
    write_text("map.tmx", text);
    return rp_tiled_compile(&compiled, "map.tmx", error);
}

const rp_level *compile(const char *text) {
    rp_error error;
    if (!try_compile(text, &error)) fail_msg("%s", error.message);
    const rp_level *level =
        rp_level_of(&(rp_asset){.bytes = compiled.level.data, .size = compiled.level.size});
    assert_non_null(level);
    return level;
}

const char *refusal(const char *text) {
    static rp_error error;
    if (try_compile(text, &error)) fail_msg("this was accepted: %s", text);
    return error.message;
}

static size_t pack(rp_bytes plain, packing how, uint8_t *packed, size_t capacity) {
    if (how == PACK_ZSTD) return ZSTD_compress(packed, capacity, plain.data, plain.size, 1);
    if (how == PACK_NONE) {
        memcpy(packed, plain.data, plain.size);
        return plain.size;
    }
    z_stream stream = {(Bytef *)plain.data, (uInt)plain.size, 0, packed, (uInt)capacity};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + (how == PACK_GZIP ? 16 : 0), 8, 0);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

void print_base64(rp_buffer *text, const uint32_t *gids, size_t count, packing how) {
    static const char *const names[] = {"", "zlib", "gzip", "zstd"};
    size_t capacity = 2 * count * sizeof *gids + 256;
    uint8_t *packed = rp_allocate(capacity, 1);
    size_t size = pack((rp_bytes){(const void *)gids, count * sizeof *gids}, how, packed, capacity);
    char *letters = rp_allocate(2, capacity);
    sodium_bin2base64(letters, 2 * capacity, packed, size, sodium_base64_VARIANT_ORIGINAL);
    rp_buffer_print(text, "<data encoding='base64' compression='%s'>\n  %s\n </data>", names[how],
                    letters);
    free(letters);
    free(packed);
}
