// The images of tilesets and image layers.
#include "tiled/compiler.h"

#include "paint/offscreen.h"

#include <SDL_image.h>
#include <string.h>

/// `key` is 0xRRGGBBff, or 0 for none.
static bool encode_keyed(SDL_Surface *decoded, rp_color key, rp_buffer *png) {
    SDL_Surface *surface = SDL_ConvertSurfaceFormat(decoded, SDL_PIXELFORMAT_RGBA8888, 0);
    if (!surface) return false;
    rp_color *pixels = surface->pixels;
    for (int i = 0; i < surface->h * surface->pitch / 4; i++) {
        if (pixels[i] == key) pixels[i] = 0;
    }
    png->size = 0;
    bool encoded = rp_encode_png(surface, png);
    SDL_FreeSurface(surface);
    return encoded;
}

/// The longer side that a PNG declares, which is known before decoding allocates for it.
static uint32_t declared_side(SDL_RWops *png) {
    enum { SIZE_OFFSET = 16 };
    SDL_RWseek(png, SIZE_OFFSET, RW_SEEK_SET);
    uint32_t width = SDL_ReadBE32(png), height = SDL_ReadBE32(png);
    SDL_RWseek(png, 0, RW_SEEK_SET);
    return width > height ? width : height;
}

static void convert(rp_xml *xml, const xmlNode *node, const char *path, rp_tiled_image *image) {
    rp_color key = rp_xml_color(xml, node, "trans", 0);
    SDL_RWops *stream = SDL_RWFromConstMem(image->png.data, (int)image->png.size);
    bool is_png = IMG_isPNG(stream), vast = is_png && declared_side(stream) > RP_TILED_MAX_SIDE;
    SDL_Surface *surface = vast ? NULL : IMG_Load_RW(stream, false);
    if (stream) SDL_RWclose(stream);
    image->converted = key || !is_png;
    if (vast || (surface && rp_max(surface->w, surface->h) > RP_TILED_MAX_SIDE)) {
        rp_xml_fail(xml, node, "%s is over %d pixels a side; split it", path, RP_TILED_MAX_SIDE);
    } else if (!surface || (image->converted && !encode_keyed(surface, key, &image->png))) {
        rp_xml_fail(xml, node, "cannot decode %s (%s); save it as a PNG", path, IMG_GetError());
    } else {
        image->width = surface->w;
        image->height = surface->h;
    }
    SDL_FreeSurface(surface);
}

static void name_after(rp_tiled_image *image, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    snprintf(image->name, sizeof image->name, "%.*s.png",
             (int)rp_min(dot ? dot - name : RP_IMAGE_NAME_SIZE, RP_IMAGE_NAME_SIZE - 5), name);
}

/// Takes `image`, and returns its index.
static int keep(rp_xml *xml, const xmlNode *node, rp_tiled_image *image) {
    rp_buffer *images = &xml->map->images;
    int count = RP_LENGTH(rp_tiled_image, images);
    for (int i = 0; i < count; i++) {
        const rp_tiled_image *other = &RP_ITEMS(rp_tiled_image, images)[i];
        if (strcmp(other->name, image->name) != 0) continue;
        if (other->png.size != image->png.size ||
            memcmp(other->png.data, image->png.data, image->png.size) != 0) {
            rp_xml_fail(xml, node,
                        "a game knows images by name, and another that is called %s has other "
                        "pixels or another transparent colour; rename one",
                        image->name);
        }
        rp_buffer_free(&image->png);
        return i;
    }
    if (count == RP_MAX_LEVEL_IMAGES) {
        rp_xml_fail(xml, node, "the map uses over %d images; merge some", RP_MAX_LEVEL_IMAGES);
    }
    rp_buffer_append(images, image, sizeof *image);
    return count;
}

int rp_read_image(rp_compiler *compiler, const xmlNode *node) {
    rp_xml *xml = &compiler->xml;
    const char *source = rp_xml_text(node, "source", "");
    if (!*source) rp_xml_fail(xml, node, "this image names no file; save it as one, and use that");
    rp_path path = rp_xml_path(node, source);
    rp_tiled_image image = {0};
    name_after(&image, source);
    if (rp_xml_read_file(xml, node, path.text, &image.png)) convert(xml, node, path.text, &image);
    if (xml->failed) {
        rp_buffer_free(&image.png);
        return -1;
    }
    int index = keep(xml, node, &image);
    return xml->failed ? -1 : index;
}
