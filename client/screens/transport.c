#include "screens/transport.h"

#include "core/descriptor.h"
#include "ui/page.h"

enum { BUTTON_SIZE = 32, MARK_SECONDS = 2 };
enum { TRACK_HEIGHT = 5, MARK_WIDTH = 2, MARK_HEIGHT = 6, KNOB_RADIUS = 7 };

static const rp_shortcut live_hint[] = {{RP_UI_LAST, SDLK_l, "start", "Back to live"}, {0}};

static void draw_scrub_bar(rp_canvas *canvas, rp_rect area, const rp_frame *frame,
                           const rp_mark *marks, int mark_count) {
    const rp_playhead *head = &frame->playhead;
    const float tick_width = head->length ? area.width / (float)head->length : 0;
    rp_rect track = rp_centered(area, area.width, TRACK_HEIGHT), played = track;
    if (!head->live)
        played.width = tick_width * (float)rp_min(frame->snapshot.match.tick, head->length);
    rp_draw_box(canvas, track, RP_COLOR_RAISED)->radius = TRACK_HEIGHT / 2.0F;
    rp_draw_box(canvas, played, RP_COLOR_ACCENT)->radius = TRACK_HEIGHT / 2.0F;

    if (head->loop_to) {
        rp_rect range = rp_centered(area, area.width, 20);
        range.width = tick_width * (float)rp_min(head->loop_to, head->length);
        rp_cut_left(&range, tick_width * (float)rp_min(head->loop_from, head->length));
        rp_draw_box(canvas, range, rp_fade(RP_COLOR_GOLD, 0.25F))->radius = 3;
        rp_draw_box(canvas, range, RP_COLOR_GOLD)->stroke = 1.5F;
    }

    float free_from = 0; // However many marks there are, no two are drawn on one spot.
    for (const rp_mark *mark = marks; mark < marks + mark_count; mark++) {
        float x = tick_width * (float)rp_min(mark->tick, head->length);
        if (x < free_from) continue;
        free_from = x + MARK_WIDTH + 1;
        rp_color color = mark->kind == RP_MARK_ABSENT   ? RP_COLOR_ACCENT
                         : mark->kind == RP_MARK_JOINED ? RP_COLOR_GOOD
                                                        : RP_COLOR_MUTED;
        rp_draw_rect(canvas->scene, track.x + x - MARK_WIDTH / 2.0F, track.y - MARK_HEIGHT - 2,
                     MARK_WIDTH, MARK_HEIGHT, color);
    }
    rp_draw_circle(canvas->scene, track.x + played.width, track.y + TRACK_HEIGHT / 2.0F,
                   KNOB_RADIUS, RP_COLOR_TEXT);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){area, RP_UI_SEEK, .drags = true});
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

static void draw_buttons(rp_canvas *canvas, rp_rect *row, bool paused) {
    draw_step_button(canvas, row, RP_UI_STEP_BACK, -1);
    rp_rect icon = add_button(canvas, row, RP_UI_ACCEPT, 14, 16);
    if (paused) {
        rp_draw_arrow(canvas, icon, (rp_cell){1, 0}, RP_COLOR_TEXT);
    } else {
        rp_draw_box(canvas, rp_cut_left(&icon, 5), RP_COLOR_TEXT)->radius = 1;
        rp_draw_box(canvas, rp_cut_right(&icon, 5), RP_COLOR_TEXT)->radius = 1;
    }
    draw_step_button(canvas, row, RP_UI_STEP_ON, 1);
}

/// The mark that has just been passed.
static rp_text mark_text(const rp_frame *frame) {
    const rp_match *match = &frame->snapshot.match;
    const rp_mark *mark = &frame->mark;
    if (!frame->has_mark ||
        match->tick - mark->tick > MARK_SECONDS * rp_game_tick_rate(match->game)) {
        return (rp_text){""};
    }
    bool is_someones = mark->seat >= 0 && mark->seat < match->layout.seat_count;
    return rp_text_of("%s%s%s", rp_mark_title(match->game, mark), is_someones ? ": " : "",
                      is_someones ? match->players[mark->seat].name : "");
}

static void draw_controls(rp_canvas *canvas, rp_rect row, const rp_frame *frame) {
    const rp_match *match = &frame->snapshot.match;
    const rp_playhead *head = &frame->playhead;
    const uint32_t rate = rp_game_tick_rate(match->game);
    const int follow = frame->snapshot.view.follow;
    draw_buttons(canvas, &row, head->paused);
    rp_cut_left(&row, 10);
    rp_text time = rp_text_of("%s / %s", rp_duration_text(match->tick, rate).text,
                              rp_duration_text(head->length, rate).text);
    rp_draw_label(canvas, rp_cut_left(&row, rp_text_width(canvas, time.text, RP_FONT_LIST) + 16),
                  (rp_pen){RP_FONT_LIST, RP_COLOR_TEXT}, time.text);
    if (head->live) {
        rp_draw_chip(canvas, &row, frame->waiting.title[0] ? "Waiting" : "Live",
                     (rp_style){RP_COLOR_BACKGROUND, RP_COLOR_ACCENT, RP_FONT_SMALL - 1});
    } else if (head->growing) {
        rp_draw_hints(canvas, rp_cut_left(&row, 130), live_hint);
    }
    if (head->loop_to) {
        const rp_shortcut end_loop[] = {{RP_UI_END_LOOP, SDLK_x, NULL, "End the loop"}, {0}};
        rp_draw_hints(canvas, rp_cut_left(&row, 124), end_loop);
    }
    if (match->layout.seat_count > 1) {
        rp_draw_stepper(canvas, rp_inset(rp_cut_right(&row, 210), 4, 3),
                        follow == RP_FOLLOW_ALL ? "Everyone" : match->players[follow].name,
                        RP_UI_FOLLOW_LAST, RP_UI_FOLLOW_NEXT);
    }
    rp_draw_stepper(canvas, rp_inset(rp_cut_right(&row, 120), 4, 3),
                    rp_text_of("%g×", head->speed).text, RP_UI_DOWN, RP_UI_UP);
    rp_text mark = mark_text(frame);
    if (head->paused) mark = rp_text_of("Tick %u    %s", match->tick, mark.text);
    if (head->seeking) mark = (rp_text){"Seeking…"};
    rp_draw_label(canvas, rp_inset(row, 6, 0), (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED}, mark.text);
}

void rp_draw_transport(rp_canvas *canvas, rp_rect area, const rp_frame *frame, const rp_mark *marks,
                       int mark_count) {
    draw_controls(canvas, rp_cut_bottom(&area, BUTTON_SIZE), frame);
    draw_scrub_bar(canvas, area, frame, marks, mark_count);
}
