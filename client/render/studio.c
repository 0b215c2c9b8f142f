#include "render/studio.h"

bool rp_studio_open(rp_studio *studio, rp_error *error) {
    const rp_game *game = rp_timeline_match(studio->timeline)->game;
    if (!game->draw) return rp_fail(error, "%s has no draw function to render with", game->name);
    studio->picture = rp_picture_create();
    return rp_offscreen_open(&studio->offscreen, studio->width, studio->height, error) &&
           rp_painter_load(studio->offscreen.painter, game, error);
}

void rp_studio_close(rp_studio *studio) {
    rp_offscreen_close(&studio->offscreen);
    rp_picture_destroy(studio->picture);
}

rp_view rp_studio_view(rp_studio *studio, uint32_t tick) {
    rp_timeline_seek(studio->timeline, tick);
    rp_view view = rp_match_view(rp_timeline_match(studio->timeline), studio->names);
    view.width = (float)studio->width;
    view.height = (float)studio->height;
    view.follow = studio->follow;
    view.previous = rp_timeline_previous(studio->timeline);
    return view;
}

rp_bytes rp_studio_shoot(rp_studio *studio, uint32_t tick, float blend) {
    rp_view view = rp_studio_view(studio, tick);
    view.blend = blend;
    rp_scene *scene = rp_picture_begin(studio->picture, view.width, view.height);
    rp_timeline_match(studio->timeline)->game->draw(view.state, &view, scene);
    rp_picture_end(studio->picture);
    return rp_offscreen_paint(&studio->offscreen, studio->picture);
}
