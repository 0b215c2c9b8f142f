#include "paint/offscreen.h"

#include "sys/file.h"

#include <SDL_image.h>

bool rp_offscreen_open(rp_offscreen *offscreen, int width, int height, rp_error *error) {
    *offscreen = (rp_offscreen){
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_XRGB8888)};
    if (offscreen->surface) offscreen->renderer = SDL_CreateSoftwareRenderer(offscreen->surface);
    if (!offscreen->renderer) return rp_fail(error, "cannot paint: %s", SDL_GetError());
    offscreen->painter = rp_painter_create(offscreen->renderer, error);
    if (offscreen->painter) rp_painter_use_surface(offscreen->painter, offscreen->surface);
    return offscreen->painter;
}

void rp_offscreen_close(rp_offscreen *offscreen) {
    rp_painter_destroy(offscreen->painter);
    if (offscreen->renderer) SDL_DestroyRenderer(offscreen->renderer);
    SDL_FreeSurface(offscreen->surface);
    *offscreen = (rp_offscreen){0};
}

rp_bytes rp_offscreen_paint(rp_offscreen *offscreen, const rp_picture *picture) {
    SDL_SetRenderDrawColor(offscreen->renderer, 0, 0, 0, 0xff);
    SDL_RenderClear(offscreen->renderer);
    rp_painter_paint(offscreen->painter, picture, 1);
    const SDL_Surface *surface = offscreen->surface;
    return (rp_bytes){surface->pixels, (size_t)surface->pitch * surface->h};
}

static size_t append_to_buffer(SDL_RWops *stream, const void *items, size_t size, size_t count) {
    rp_buffer_append(stream->hidden.unknown.data1, items, size * count);
    return count;
}

bool rp_encode_png(SDL_Surface *surface, rp_buffer *png) {
    SDL_RWops stream = {.write = append_to_buffer, .hidden.unknown.data1 = png};
    return IMG_SavePNG_RW(surface, &stream, false) == 0;
}

bool rp_offscreen_save_png(const rp_offscreen *offscreen, const char *path, rp_error *error) {
    rp_buffer png = {0};
    bool saved = rp_encode_png(offscreen->surface, &png)
                     ? rp_file_write(path, rp_buffer_bytes(&png), RP_FILE_ORDINARY, error)
                     : rp_fail(error, "cannot encode %s: %s", path, SDL_GetError());
    rp_buffer_free(&png);
    return saved;
}
