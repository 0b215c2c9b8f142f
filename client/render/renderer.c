#include "render/renderer.h"

bool rp_renderer_open(rp_renderer *renderer, rp_error *error) {
    const rp_game *game = rp_timeline_match(renderer->timeline)->game;
    if (!game->draw) return rp_fail(error, "%s has no draw function to render with", game->name);
    renderer->picture = rp_picture_create();
    return rp_offscreen_open(&renderer->offscreen, renderer->width, renderer->height, error) &&
           rp_painter_load(renderer->offscreen.painter, game, error);
}

void rp_renderer_close(rp_renderer *renderer) {
    rp_offscreen_close(&renderer->offscreen);
    rp_picture_destroy(renderer->picture);
}

rp_view rp_renderer_view(rp_renderer *renderer, uint32_t tick) {
    rp_timeline_seek(renderer->timeline, tick);
    rp_view view = rp_timeline_view(renderer->timeline, renderer->names);
    view.width = (float)renderer->width;
    view.height = (float)renderer->height;
    view.follow = renderer->follow;
    return view;
}

rp_bytes rp_renderer_paint(rp_renderer *renderer, uint32_t tick, float blend) {
    rp_view view = rp_renderer_view(renderer, tick);
    view.blend = blend;
    rp_scene *scene = rp_picture_begin(renderer->picture, view.width, view.height);
    rp_match_draw(rp_timeline_match(renderer->timeline), &view, scene);
    rp_picture_end(renderer->picture);
    return rp_offscreen_paint(&renderer->offscreen, renderer->picture);
}
