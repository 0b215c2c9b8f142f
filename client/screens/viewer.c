// Watching a replay or a live match.
#include "managers/audio.h"
#include "screens/input_display.h"
#include "screens/network_bar.h"
#include "screens/screen.h"
#include "screens/transport.h"

enum {
    TOGGLE_INPUTS = RP_UI_AFTER_TRANSPORT,
    TOGGLE_NETWORK,
    FIRST_SELECTED,
    SELECTED,
    SET_FROM,
    SET_TO,
    SHARE,
    TAKE_OVER
};
enum { SEND_COMMAND = 1, KEEP_PLACE };
enum { HINTS_HEIGHT = 33 };

static const rp_shortcut shortcuts[] = {
    {RP_UI_ACCEPT, SDLK_SPACE, "a", "Play"},
    {RP_UI_STEP_BACK, SDLK_COMMA, "x"},
    {RP_UI_STEP_ON, SDLK_PERIOD, "y"},
    {RP_UI_PAGE_UP, SDLK_p},
    {RP_UI_PAGE_DOWN, SDLK_n, "rightshoulder", "Mark"},
    {RP_UI_FOLLOW_NEXT, SDLK_TAB, "back", "Follow"},
    {TOGGLE_INPUTS, SDLK_i, "leftstick", "Inputs"},
    {SET_FROM, SDLK_a, NULL, "Loop from"},
    {SET_TO, SDLK_b, NULL, "to"},
    {RP_UI_END_LOOP, SDLK_x},
    {TAKE_OVER, SDLK_t, "rightstick", "Take over"},
    {SHARE, SDLK_s, NULL, "Share"},
    {RP_UI_LAST, SDLK_l, "start"},
    {TOGGLE_NETWORK, SDLK_F3},
    RP_BACK_SHORTCUT,
    {0},
};

static const struct {
    int action;
    rp_viewer_command command;
} commands[] = {
    {RP_UI_ACCEPT, {RP_VIEWER_PLAY_OR_PAUSE}},
    {RP_UI_LEFT, {RP_VIEWER_SKIP, -1}},
    {RP_UI_RIGHT, {RP_VIEWER_SKIP, 1}},
    {RP_UI_DOWN, {RP_VIEWER_SPEED, -1}},
    {RP_UI_UP, {RP_VIEWER_SPEED, 1}},
    {RP_UI_STEP_BACK, {RP_VIEWER_STEP, -1}},
    {RP_UI_STEP_ON, {RP_VIEWER_STEP, 1}},
    {RP_UI_PAGE_UP, {RP_VIEWER_MARK, -1}},
    {RP_UI_PAGE_DOWN, {RP_VIEWER_MARK, 1}},
    {RP_UI_FOLLOW_LAST, {RP_VIEWER_FOLLOW, -1}},
    {RP_UI_FOLLOW_NEXT, {RP_VIEWER_FOLLOW, 1}},
    {RP_UI_FIRST, {RP_VIEWER_SEEK}},
    {RP_UI_SEEK, {RP_VIEWER_SEEK}},
    {RP_UI_LAST, {RP_VIEWER_LIVE}},
    {RP_UI_END_LOOP, {RP_VIEWER_LOOP}},
};

typedef struct viewer {
    bool online;
    bool goes_on; ///< To the next match of whoever is followed.
    const rp_frame *frame;
    const rp_online_status *status;
    const rp_mark *marks;
    int mark_count;
    bool shows_inputs, shows_network;
    uint32_t anchor; ///< Where the dragging of a range began.
    rp_viewer_command command;
} viewer;

static void create(void *state, const rp_app_context *context) {
    viewer *self = state;
    self->online = context->args.match_id.text[0];
    self->goes_on = context->args.followed.kind;
}

static void activate(const void *state, rp_app_context *context) {
    rp_screen_args *args = &context->args;
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_playback_config config = {.start = args->viewing, .kept = &args->timeline};
    if (((const viewer *)state)->online) {
        rp_add_online_session(model, &context->session);
        config.session = &context->session;
        config.match_id = args->match_id.text;
    } else {
        rp_add_background_session(model, &context->session);
        config.game = args->replay_game;
        config.replay = rp_buffer_bytes(&args->replay);
        rp_display_load(&context->display, config.game);
    }
    rp_add_playback(model, config);
    rp_add_audio(context->bus, config.game, context->settings.volume);
}

static rp_ui_action input(const void *state, rp_action_reader *reader, const SDL_Event *raw) {
    (void)state;
    SDL_Keycode key = raw->type == SDL_KEYDOWN ? raw->key.keysym.sym : 0;
    if (key >= SDLK_0 && key <= SDLK_9)
        return (rp_ui_action){RP_UI_SEEK, .fraction = (float)(key - SDLK_0) / 10};
    if (key == SDLK_TAB && raw->key.keysym.mod & KMOD_SHIFT)
        return (rp_ui_action){RP_UI_FOLLOW_LAST};
    rp_ui_action action = rp_read_action(reader, raw, shortcuts);
    if (action.kind == RP_UI_SEEK && raw->type == SDL_MOUSEBUTTONDOWN &&
        SDL_GetModState() & KMOD_SHIFT) {
        action.kind = FIRST_SELECTED;
        reader->dragged.action = SELECTED;
    }
    return action;
}

/// An end that is not set yet, or that the other has passed, is that of the match.
static rp_outcome change_loop(viewer *self, const rp_ui_action *action) {
    const rp_playhead *head = &self->frame->playhead;
    const uint32_t tick = self->frame->snapshot.match.tick;
    const uint32_t pointed = (uint32_t)((double)action->fraction * head->length + 0.5);
    if (action->kind == FIRST_SELECTED) self->anchor = pointed;
    rp_viewer_command *loop = &self->command;
    *loop = (rp_viewer_command){RP_VIEWER_LOOP, .from = tick, .to = tick};
    if (action->kind == SET_FROM) {
        loop->to = head->loop_to > tick ? head->loop_to : head->length;
    } else if (action->kind == SET_TO) {
        loop->from = head->loop_from < tick ? head->loop_from : 0;
    } else {
        loop->from = SDL_min(self->anchor, pointed);
        loop->to = SDL_max(self->anchor, pointed);
    }
    return (rp_outcome){.effect = SEND_COMMAND};
}

static rp_outcome take_action(viewer *self, const rp_ui_action *action) {
    if (action->kind == RP_UI_BACK) return (rp_outcome){"back"};
    if (!self->frame) return (rp_outcome){0};
    if (action->kind == SHARE) return (rp_outcome){"share", KEEP_PLACE};
    if (action->kind == TAKE_OVER) return (rp_outcome){"takeover", KEEP_PLACE};
    if (action->kind >= FIRST_SELECTED && action->kind <= SET_TO) return change_loop(self, action);
    self->shows_inputs ^= action->kind == TOGGLE_INPUTS;
    self->shows_network ^= action->kind == TOGGLE_NETWORK;
    for (int i = 0; i < RP_COUNT(commands); i++) {
        if (commands[i].action != action->kind) continue;
        self->command = (rp_viewer_command){commands[i].command.kind, commands[i].command.direction,
                                            action->fraction};
        return (rp_outcome){.effect = SEND_COMMAND};
    }
    return (rp_outcome){0};
}

static rp_outcome update(void *state, const rp_event *event) {
    viewer *self = state;
    if (event->kind == RP_EVENT_ACTION) return take_action(self, event->data);
    if (event->kind == RP_EVENT_FRAME) self->frame = event->data;
    if (event->kind == RP_EVENT_ONLINE_STATUS) self->status = event->data;
    if (self->status && self->status->phase == RP_CLIENT_PLAYING) return (rp_outcome){"play"};
    if (self->goes_on && self->frame && rp_playhead_ended(&self->frame->playhead))
        return (rp_outcome){"ended"};
    if (event->kind == RP_EVENT_MARKS) {
        self->marks = event->data;
        self->mark_count = (int)(event->size / sizeof(rp_mark));
    }
    return (rp_outcome){0};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const viewer *self = state;
    if (effect == SEND_COMMAND) {
        RP_EMIT(context->bus, VIEWER_COMMAND, &self->command);
        return;
    }
    const rp_frame *frame = self->frame;
    context->args.viewing =
        (rp_viewing){frame->snapshot.match.tick, !frame->playhead.live, frame->snapshot.view.follow,
                     frame->playhead.loop_from, frame->playhead.loop_to};
}

static rp_text title_of(const rp_frame *frame) {
    const char *game = frame->snapshot.match.game->title;
    if (frame->waiting.title[0]) return rp_text_of("%s: %s", game, frame->waiting.title);
    if (frame->playhead.paused && !frame->playhead.seeking)
        return rp_text_of("%s replay (tick %u)", game, frame->snapshot.match.tick);
    return rp_text_of("%s %s", game, frame->playhead.live ? "live" : "replay");
}

static void draw_waiting(rp_canvas *canvas, rp_rect stage, const rp_waiting_notice *notice) {
    rp_rect card = rp_centered(stage, 480, 120);
    rp_draw_card(canvas, card, RP_COLOR_BACKGROUND);
    card = rp_inset(card, 20, 18);
    rp_draw_heading(canvas, rp_cut_top(&card, 52),
                    (rp_pen){RP_FONT_TITLE, RP_COLOR_TEXT, RP_ALIGN_CENTER}, notice->title);
    rp_draw_label(canvas, card, (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED, RP_ALIGN_CENTER},
                  notice->text);
}

static void render(const void *state, rp_canvas *canvas) {
    const viewer *self = state;
    const rp_frame *frame = self->frame;
    if (!frame && self->online) {
        rp_draw_placeholder(
            canvas, rp_draw_page(canvas, "Connecting", "", (rp_shortcut[]){RP_BACK_SHORTCUT, {0}}),
            "Waiting for the match…");
    }
    if (!frame) return;
    canvas->title = title_of(frame);
    rp_rect bar = rp_canvas_area(canvas),
            stage = rp_cut_top(&bar, bar.height - RP_TRANSPORT_HEIGHT - HINTS_HEIGHT - 3);
    if (self->shows_network) rp_draw_network_bar(canvas, &stage, frame, self->online);
    if (self->shows_inputs) {
        rp_draw_input_display(canvas, &stage, &frame->snapshot.match, frame->snapshot.view.follow);
    }
    rp_draw_frame(canvas, stage, frame, NULL);
    if (frame->waiting.title[0]) draw_waiting(canvas, stage, &frame->waiting);
    rp_draw_box(canvas, bar, RP_COLOR_PANEL)->radius = 0;
    bar = rp_inset(bar, 20, 3);
    rp_draw_transport(canvas, rp_cut_top(&bar, RP_TRANSPORT_HEIGHT), frame, self->marks,
                      self->mark_count);
    rp_draw_hints(canvas, bar, shortcuts);
    if (self->status && self->status->phase == RP_CLIENT_RECONNECTING) {
        rp_draw_banner(canvas, "The server is lost. Reconnecting…", RP_COLOR_ACCENT);
    } else if (self->status && rp_rematch_text(self->status).text[0]) {
        rp_draw_banner(canvas, rp_rematch_text(self->status).text, RP_COLOR_ACCENT);
    }
    rp_draw_countdown(canvas, stage, "The next match starts in",
                      self->status ? self->status->countdown_seconds : 0);
}

const rp_screen rp_viewer_screen = {
    sizeof(viewer),   RP_ON(FRAME) | RP_ON(MARKS) | RP_ON(ONLINE_STATUS),
    .create = create, .activate = activate,
    .input = input,   .update = update,
    .output = output, .render = render,
};
