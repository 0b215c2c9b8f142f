#include "exports.h"
#include "instance.h"

const rp_game *rp_web_descriptor(void) {
    return &reprise_game;
}

const rp_input *rp_web_input(void) {
    static rp_input input;
    input = rp_latch_take(&rp_web.offline.latches[0]);
    return &input;
}

void rp_web_show(const rp_view *view) {
    rp_web.view = view;
    rp_web.viewed =
        (rp_match){.game = &reprise_game, .tick = view->tick, .state = (void *)view->state};
}
