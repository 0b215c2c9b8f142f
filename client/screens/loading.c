// Fetching a replay, from a file or the web.
#include "managers/loader.h"
#include "screens/screen.h"

enum { KEEP = 1 };

/// A quick load shows no words, which would only flicker.
static const rp_time quiet_time = 200 * RP_MILLISECOND;
static const rp_shortcut hints[] = {{RP_INTENT_BACK, SDLK_ESCAPE, "b", "Cancel"}, {0}};

typedef struct loading {
    rp_text source;
    bool is_slow;
    rp_bytes replay;
} loading;

static void create(void *state, const rp_desk *desk) {
    ((loading *)state)->source = rp_text_of("%s", desk->plan.source.text);
}

static void activate(const void *state, rp_desk *desk) {
    (void)state;
    rp_add_loader(desk->crew, desk->library, desk->plan.source.text);
}

static rp_outcome update(void *state, const rp_event *event, const rp_timer *timer) {
    loading *self = state;
    const rp_intent *intent = rp_intent_in(event);
    self->is_slow = timer->elapsed > quiet_time;
    if (intent && intent->kind == RP_INTENT_BACK) return (rp_outcome){"back"};
    if (event->kind != RP_EVENT_LOADED) return (rp_outcome){0};
    self->replay = (rp_bytes){event->data, event->size};
    return (rp_outcome){"loaded", KEEP};
}

static void output(const void *state, int effect, rp_desk *desk) {
    (void)effect;
    const loading *self = state;
    desk->plan.replay.size = 0;
    rp_buffer_append(&desk->plan.replay, self->replay.data, self->replay.size);
}

static void render(const void *state, rp_canvas *canvas, const rp_timer *timer) {
    (void)timer;
    const loading *self = state;
    if (self->is_slow)
        rp_draw_placeholder(canvas, rp_draw_page(canvas, "Loading", "", hints), self->source.text);
}

const rp_screen rp_loading_screen = {
    sizeof(loading),
    RP_ON(LOADED) | RP_ON(TICK),
    .create = create,
    .activate = activate,
    .input = rp_standard_input,
    .update = update,
    .output = output,
    .render = render,
};
