// Fetching a replay, from a file or the web.
#include "managers/loader.h"
#include "screens/screen.h"

enum { KEEP = 1 };

/// A quick load shows no words, which would only flicker.
static const rp_time quiet_time = 200 * RP_MILLISECOND;
static const rp_shortcut hints[] = {{RP_UI_BACK, SDLK_ESCAPE, "b", "Cancel"}, {0}};

typedef struct loading {
    rp_text source;
    bool is_slow;
    rp_bytes replay;
} loading;

static void create(void *state, const rp_app_context *context) {
    ((loading *)state)->source = rp_text_of("%s", context->args.source.text);
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_add_loader(context->bus, context->library, context->args.source.text);
}

static rp_outcome update(void *state, const rp_event *event) {
    loading *self = state;
    const rp_ui_action *action = rp_action_in(event);
    if (event->kind == RP_EVENT_TICK) self->is_slow = *(const rp_time *)event->data > quiet_time;
    if (action && action->kind == RP_UI_BACK) return (rp_outcome){"back"};
    if (event->kind != RP_EVENT_LOADED) return (rp_outcome){0};
    self->replay = (rp_bytes){event->data, event->size};
    return (rp_outcome){"loaded", KEEP};
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    const loading *self = state;
    context->args.replay.size = 0;
    rp_buffer_append(&context->args.replay, self->replay.data, self->replay.size);
}

static void render(const void *state, rp_canvas *canvas) {
    const loading *self = state;
    if (self->is_slow)
        rp_draw_placeholder(canvas, rp_draw_page(canvas, "Loading", "", hints), self->source.text);
}

const rp_screen rp_loading_screen = {
    sizeof(loading),  RP_ON(LOADED) | RP_ON(TICK),
    .create = create, .activate = activate,
    .update = update, .output = output,
    .render = render,
};
