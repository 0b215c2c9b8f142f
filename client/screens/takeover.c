// Choosing a seat of a replay to play on with, from the tick that the viewer showed.
#include "core/descriptor.h"
#include "screens/screen.h"
#include "ui/controls_card.h"

enum { START = 1, SEAT, OTHERS };
enum { KEEP = 1 };

typedef struct takeover {
    const rp_match *match; ///< At that tick.
    bool in_room;
    rp_keymap keymap;
    rp_takeover choice;
    rp_menu menu;
} takeover;

static void list_items(takeover *self) {
    const rp_match *match = self->match;
    rp_menu *menu = &self->menu;
    rp_menu_begin(menu, 0);
    rp_menu_add_button(menu, START, self->in_room ? "Leave the room, and start" : "Start");
    if (match->layout.seat_count > 1) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, SEAT, "In place of",
                          rp_text_of("%s", match->players[self->choice.seat].name));
    }
    if (match->layout.seat_count > 1 && match->game->bot) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, OTHERS, "The others",
                          rp_text_of(self->choice.bots ? "Are bots" : "Do as they did"));
    }
    rp_menu_end(menu);
}

/// Goes to the next seat that has a player.
static void step_seat(takeover *self, int step) {
    const int count = self->match->layout.seat_count;
    for (int tries = 0; tries < count; tries++) {
        self->choice.seat = rp_cycle(self->choice.seat, step, 0, count - 1);
        if (self->match->players[self->choice.seat].name[0]) return;
    }
}

static void create(void *state, const rp_app_context *context) {
    takeover *self = state;
    const rp_screen_args *args = &context->args;
    rp_timeline_seek(args->timeline, args->viewing.tick);
    self->match = rp_timeline_match(args->timeline);
    self->in_room = context->session.client && rp_client_room(context->session.client);
    self->keymap = rp_settings_keymap(&context->settings, self->match->game, RP_ALONE);
    self->choice = (rp_takeover){args->viewing.tick, args->viewing.follow};
    if (self->choice.seat == RP_FOLLOW_ALL) step_seat(self, 1);
    list_items(self);
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_add_background_session(rp_bus_add_manager(context->bus, RP_OWN_THREAD), &context->session);
}

static rp_outcome update(void *state, const rp_event *event) {
    takeover *self = state;
    const rp_online_status *status = rp_event_data(event, RP_EVENT_ONLINE_STATUS);
    if (status && status->phase == RP_CLIENT_PLAYING) return (rp_outcome){"back"};
    const rp_menu_result pick = rp_menu_update(&self->menu, rp_action_in(event));
    if (pick.id == SEAT) step_seat(self, pick.step);
    self->choice.bots ^= pick.id == OTHERS;
    list_items(self);
    if (pick.id == START) return (rp_outcome){"start", KEEP};
    return (rp_outcome){pick.id == RP_PICK_BACK ? "back" : NULL};
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    context->args.takeover = ((const takeover *)state)->choice;
}

static void render(const void *state, rp_canvas *canvas) {
    const takeover *self = state;
    const rp_game *game = self->match->game;
    const rp_text moment =
        rp_text_of("%s, at %s", game->title,
                   rp_duration_text(self->choice.tick, rp_game_tick_rate(game)).text);
    rp_rect body = rp_draw_page(canvas, "Take over", moment.text, rp_menu_hints(&self->menu));
    rp_draw_controls_card(canvas, rp_cut_right(&body, 350), game, &self->keymap, 1);
    body.width = 500;
    rp_cut_top(&body, rp_draw_menu(canvas, &self->menu, body) + 20);
    rp_draw_aside(canvas, body,
                  "You play on from this moment, and can try again as often as you like. Each try "
                  "is saved as a replay of its own, which never ranks.");
}

const rp_screen rp_takeover_screen = {
    sizeof(takeover), RP_ON(ONLINE_STATUS), .create = create, .activate = activate,
    .update = update, .output = output,     .render = render,
};
