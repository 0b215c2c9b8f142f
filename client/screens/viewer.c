// Watching a replay or a live match.
#include "core/descriptor.h"
#include "core/match.h"
#include "core/timeline.h"
#include "managers/audio.h"
#include "managers/loader.h"
#include "screens/network_overlay.h"
#include "screens/screen.h"

enum { MAX_ROWS = 8, ROW_HEIGHT = 26, NAME_WIDTH = 90, FONT_SIZE = 12 };

static rp_text chip_text(const rp_control *control, int32_t value) {
    if (control->kind == RP_BUTTON || !value) return rp_text_of("%s", control->name);
    if (control->kind == RP_AXIS) return rp_text_of("%s %+d", control->name, value);
    rp_cell cell = rp_pointer_cell(value);
    return rp_text_of("%d, %d", cell.x, cell.y);
}

static void draw_row(rp_canvas *canvas, rp_rect row, const rp_match *match, int seat) {
    const rp_game *game = match->game;
    for (int i = 0; i < game->controls.count && row.width > 0; i++) {
        const rp_control *control = &game->controls.items[i];
        int32_t value = rp_control_get(game, &match->inputs[seat], i);
        // As wide as its widest text, so that the row stands still.
        rp_text widest = chip_text(control, control->kind == RP_AXIS ? control->max : 0);
        rp_rect chip = rp_cut_left(&row, rp_text_width(canvas, widest.text, FONT_SIZE) + 18);
        chip = rp_inset(chip, 2, 2);
        rp_draw_box(canvas, chip, value ? RP_COLOR_ACCENT : RP_COLOR_RAISED);
        rp_pen pen = {FONT_SIZE, value ? RP_COLOR_BACKGROUND : RP_COLOR_MUTED, RP_ALIGN_CENTER};
        rp_draw_label(canvas, chip, pen, chip_text(control, value).text);
    }
}

/// A chip for each control, lit while it is held: a row for the followed seat, or for each of the
/// first few, up from the bottom left of `area`.
static void draw_input_display(rp_canvas *canvas, rp_rect area, const rp_match *match, int follow) {
    bool all = follow == RP_FOLLOW_ALL;
    int first = all ? 0 : follow, count = all ? (int)rp_min(match->layout.seat_count, MAX_ROWS) : 1;
    rp_cut_top(&area, area.height - (float)count * ROW_HEIGHT);
    for (int seat = first; seat < first + count; seat++) {
        rp_rect row = rp_cut_top(&area, ROW_HEIGHT);
        if (!match->players[seat].name[0]) continue;
        if (all) {
            rp_rect name = rp_inset(rp_cut_left(&row, NAME_WIDTH), 2, 2);
            rp_draw_box(canvas, name, RP_COLOR_PANEL);
            rp_draw_label(canvas, rp_inset(name, 6, 0), (rp_pen){FONT_SIZE, RP_COLOR_TEXT},
                          match->players[seat].name);
        }
        draw_row(canvas, row, match, seat);
    }
}

enum {
    STEP_BACK = RP_UI_OWN,
    STEP_ON,
    FOLLOW_LAST,
    FOLLOW_NEXT,
    SEEK,
    TOGGLE_INPUTS,
    TOGGLE_NETWORK
};
enum { SEND_COMMAND = 1 };
enum { BAR_HEIGHT = 96, BUTTON_SIZE = 32, MARK_SECONDS = 2 };

static const rp_shortcut shortcuts[] = {
    {RP_UI_ACCEPT, SDLK_SPACE, "a", "Play or pause"},
    {RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Skip"},
    {RP_UI_UP, SDLK_UP, "dpup", "Speed"},
    {STEP_BACK, SDLK_COMMA, "x"},
    {STEP_ON, SDLK_PERIOD, "y", "Step"},
    {RP_UI_PAGE_UP, SDLK_p},
    {RP_UI_PAGE_DOWN, SDLK_n, "rightshoulder", "Next mark"},
    {FOLLOW_NEXT, SDLK_TAB, "back", "Follow"},
    {TOGGLE_INPUTS, SDLK_i, "leftstick", "Inputs"},
    {RP_UI_LAST, SDLK_l, "start"},
    {TOGGLE_NETWORK, SDLK_F3},
    RP_BACK_SHORTCUT,
    {0},
};
static const rp_shortcut live_hint[] = {{RP_UI_LAST, SDLK_l, "start", "Back to live"}, {0}};

static const struct {
    int action;
    rp_viewer_command command;
} commands[] = {
    {RP_UI_ACCEPT, {RP_VIEWER_PLAY_OR_PAUSE}},
    {RP_UI_LEFT, {RP_VIEWER_SKIP, -1}},
    {RP_UI_RIGHT, {RP_VIEWER_SKIP, 1}},
    {RP_UI_DOWN, {RP_VIEWER_SPEED, -1}},
    {RP_UI_UP, {RP_VIEWER_SPEED, 1}},
    {STEP_BACK, {RP_VIEWER_STEP, -1}},
    {STEP_ON, {RP_VIEWER_STEP, 1}},
    {RP_UI_PAGE_UP, {RP_VIEWER_MARK, -1}},
    {RP_UI_PAGE_DOWN, {RP_VIEWER_MARK, 1}},
    {FOLLOW_LAST, {RP_VIEWER_FOLLOW, -1}},
    {FOLLOW_NEXT, {RP_VIEWER_FOLLOW, 1}},
    {RP_UI_FIRST, {RP_VIEWER_SEEK}},
    {SEEK, {RP_VIEWER_SEEK}},
    {RP_UI_LAST, {RP_VIEWER_LIVE}},
};

typedef struct viewer {
    bool online;
    const rp_frame *frame;
    const rp_online_status *status;
    const rp_mark *marks;
    int mark_count;
    bool shows_inputs, shows_network;
    rp_viewer_command command;
} viewer;

static void create(void *state, const rp_app_context *context) {
    ((viewer *)state)->online = context->args.match_id.text[0];
}

static void activate(const void *state, rp_app_context *context) {
    const rp_screen_args *args = &context->args;
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    if (((const viewer *)state)->online) {
        rp_add_online_session(model, &context->session);
        rp_add_playback(model, (rp_playback_config){.session = &context->session,
                                                    .match_id = args->match_id.text});
        rp_add_audio(context->bus, NULL, context->settings.volume);
    } else {
        rp_add_background_session(model, &context->session);
        rp_add_playback(model,
                        (rp_playback_config){args->replay_game, rp_buffer_bytes(&args->replay),
                                             .first_tick = rp_linked_tick(args->source.text)});
        rp_add_audio(context->bus, args->replay_game, context->settings.volume);
        rp_display_load(&context->display, args->replay_game);
    }
}

static rp_ui_action input(const void *state, rp_action_reader *reader, const SDL_Event *raw) {
    (void)state;
    SDL_Keycode key = raw->type == SDL_KEYDOWN ? raw->key.keysym.sym : 0;
    if (key >= SDLK_0 && key <= SDLK_9)
        return (rp_ui_action){SEEK, .fraction = (float)(key - SDLK_0) / 10};
    if (key == SDLK_TAB && raw->key.keysym.mod & KMOD_SHIFT) return (rp_ui_action){FOLLOW_LAST};
    return rp_read_action(reader, raw, shortcuts);
}

static rp_outcome take_action(viewer *self, const rp_ui_action *action) {
    if (action->kind == RP_UI_BACK) return (rp_outcome){"back"};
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
    if (event->kind == RP_EVENT_MARKS) {
        self->marks = event->data;
        self->mark_count = (int)(event->size / sizeof(rp_mark));
    }
    return (rp_outcome){0};
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    RP_EMIT(context->bus, VIEWER_COMMAND, &((const viewer *)state)->command);
}

enum { TRACK_HEIGHT = 5, MARK_WIDTH = 2, MARK_HEIGHT = 6, KNOB_RADIUS = 7 };

static void draw_scrub_bar(const viewer *self, rp_canvas *canvas, rp_rect area) {
    const rp_playhead *head = &self->frame->playhead;
    const float tick_width = head->length ? area.width / (float)head->length : 0;
    rp_rect track = rp_centered(area, area.width, TRACK_HEIGHT), played = track;
    if (!head->live)
        played.width = tick_width * (float)rp_min(self->frame->snapshot.match.tick, head->length);
    rp_draw_box(canvas, track, RP_COLOR_RAISED)->radius = TRACK_HEIGHT / 2.0F;
    rp_draw_box(canvas, played, RP_COLOR_ACCENT)->radius = TRACK_HEIGHT / 2.0F;

    float free_from = 0; // However many marks there are, no two are drawn on one spot.
    for (const rp_mark *mark = self->marks; mark < self->marks + self->mark_count; mark++) {
        float x = tick_width * (float)rp_min(mark->tick, head->length);
        if (x < free_from) continue;
        free_from = x + MARK_WIDTH + 1;
        rp_color color = mark->kind == RP_MARK_ABSENT   ? RP_COLOR_BAD
                         : mark->kind == RP_MARK_JOINED ? RP_COLOR_GOOD
                                                        : RP_COLOR_MUTED;
        rp_draw_rect(canvas->scene, track.x + x - MARK_WIDTH / 2.0F, track.y - MARK_HEIGHT - 2,
                     MARK_WIDTH, MARK_HEIGHT, color);
    }
    rp_draw_circle(canvas->scene, track.x + played.width, track.y + TRACK_HEIGHT / 2.0F,
                   KNOB_RADIUS, RP_COLOR_TEXT);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){area, SEEK, .drags = true});
}

/// Cuts a button off the left of `row`, and returns the room for its icon.
static rp_rect add_button(rp_canvas *canvas, rp_rect *row, int action, float width, float height) {
    rp_rect button = rp_cut_left(row, BUTTON_SIZE);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){button, action});
    return rp_centered(button, width, height);
}

static void draw_step_button(rp_canvas *canvas, rp_rect *row, int action, int direction) {
    rp_rect icon = add_button(canvas, row, action, 11, 11);
    rp_rect stop = direction > 0 ? rp_cut_right(&icon, 2) : rp_cut_left(&icon, 2);
    rp_draw_box(canvas, stop, RP_COLOR_MUTED)->radius = 0;
    rp_draw_arrow(canvas, icon, (rp_cell){direction, 0}, RP_COLOR_MUTED);
}

static void draw_transport(rp_canvas *canvas, rp_rect *row, bool paused) {
    draw_step_button(canvas, row, STEP_BACK, -1);
    rp_rect icon = add_button(canvas, row, RP_UI_ACCEPT, 14, 16);
    if (paused) {
        rp_draw_arrow(canvas, icon, (rp_cell){1, 0}, RP_COLOR_TEXT);
    } else {
        rp_draw_box(canvas, rp_cut_left(&icon, 5), RP_COLOR_TEXT)->radius = 1;
        rp_draw_box(canvas, rp_cut_right(&icon, 5), RP_COLOR_TEXT)->radius = 1;
    }
    draw_step_button(canvas, row, STEP_ON, 1);
}

/// A value between two arrows.
static void draw_stepper(rp_canvas *canvas, rp_rect area, const char *value, int less, int more) {
    area = rp_inset(area, 4, 3);
    rp_draw_box(canvas, area, RP_COLOR_RAISED);
    rp_draw_arrow(canvas, add_button(canvas, &area, less, 6, 10), (rp_cell){-1, 0}, RP_COLOR_MUTED);
    rp_draw_label(canvas, rp_cut_left(&area, area.width - BUTTON_SIZE),
                  (rp_pen){RP_FONT_SMALL, RP_COLOR_TEXT, RP_ALIGN_CENTER}, value);
    rp_draw_arrow(canvas, add_button(canvas, &area, more, 6, 10), (rp_cell){1, 0}, RP_COLOR_MUTED);
}

/// The mark that has just been passed.
static rp_text mark_text(const viewer *self) {
    const rp_match *match = &self->frame->snapshot.match;
    const rp_mark *mark = &self->frame->mark;
    if (!self->frame->has_mark ||
        match->tick - mark->tick > MARK_SECONDS * rp_game_tick_rate(match->game)) {
        return (rp_text){""};
    }
    bool is_someones = mark->seat >= 0 && mark->seat < match->layout.seat_count;
    return rp_text_of("%s%s%s", rp_mark_title(match->game, mark), is_someones ? ": " : "",
                      is_someones ? match->players[mark->seat].name : "");
}

static void draw_controls(const viewer *self, rp_canvas *canvas, rp_rect row) {
    const rp_match *match = &self->frame->snapshot.match;
    const rp_playhead *head = &self->frame->playhead;
    const uint32_t rate = rp_game_tick_rate(match->game);
    const int follow = self->frame->snapshot.view.follow;
    draw_transport(canvas, &row, head->paused);
    rp_cut_left(&row, 10);
    rp_text time = rp_text_of("%s / %s", rp_duration_text(match->tick, rate).text,
                              rp_duration_text(head->length, rate).text);
    rp_draw_label(canvas, rp_cut_left(&row, rp_text_width(canvas, time.text, RP_FONT_LIST) + 16),
                  (rp_pen){RP_FONT_LIST, RP_COLOR_TEXT}, time.text);
    if (head->live) {
        rp_draw_chip(canvas, &row, "LIVE",
                     (rp_style){RP_COLOR_BACKGROUND, RP_COLOR_BAD, RP_FONT_SMALL - 1});
    } else if (head->growing) {
        rp_draw_hints(canvas, rp_cut_left(&row, 130), live_hint);
    }
    if (match->layout.seat_count > 1) {
        draw_stepper(canvas, rp_cut_right(&row, 210),
                     follow == RP_FOLLOW_ALL ? "Everyone" : match->players[follow].name,
                     FOLLOW_LAST, FOLLOW_NEXT);
    }
    draw_stepper(canvas, rp_cut_right(&row, 120), rp_text_of("%g×", head->speed).text, RP_UI_DOWN,
                 RP_UI_UP);
    rp_text mark = mark_text(self);
    if (head->paused) mark = rp_text_of("Tick %u    %s", match->tick, mark.text);
    if (head->seeking) mark = (rp_text){"Seeking…"};
    rp_draw_label(canvas, rp_inset(row, 6, 0), (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED}, mark.text);
}

static rp_text title_of(const rp_frame *frame) {
    const char *game = frame->snapshot.match.game->title;
    if (frame->playhead.paused && !frame->playhead.seeking)
        return rp_text_of("%s replay (tick %u)", game, frame->snapshot.match.tick);
    return rp_text_of("%s %s", game, frame->playhead.live ? "live" : "replay");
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
    rp_rect bar = rp_canvas_area(canvas), stage = rp_cut_top(&bar, bar.height - BAR_HEIGHT);
    rp_draw_frame(canvas, stage, frame, NULL);
    if (self->shows_inputs) {
        draw_input_display(canvas, rp_inset(stage, 10, 10), &frame->snapshot.match,
                           frame->snapshot.view.follow);
    }
    rp_draw_box(canvas, bar, RP_COLOR_PANEL)->radius = 0;
    bar = rp_inset(bar, 20, 3);
    draw_scrub_bar(self, canvas, rp_cut_top(&bar, 28));
    draw_controls(self, canvas, rp_cut_top(&bar, BUTTON_SIZE));
    rp_draw_hints(canvas, bar, shortcuts);
    if (self->status && self->status->phase == RP_CLIENT_RECONNECTING) {
        rp_draw_banner(canvas, "The server is lost. Reconnecting…", RP_COLOR_BAD);
    } else if (self->status && rp_rematch_text(self->status).text[0]) {
        rp_draw_banner(canvas, rp_rematch_text(self->status).text, RP_COLOR_ACCENT);
    }
    if (self->shows_network) rp_draw_network_overlay(canvas, frame, self->online);
}

const rp_screen rp_viewer_screen = {
    sizeof(viewer),   RP_ON(FRAME) | RP_ON(MARKS) | RP_ON(ONLINE_STATUS),
    .create = create, .activate = activate,
    .input = input,   .update = update,
    .output = output, .render = render,
};
