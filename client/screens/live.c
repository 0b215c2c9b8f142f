// The matches that are being played on the server.
#include "screens/room_table.h"

enum { FOLLOW = RP_UI_OWN };
enum { CHOOSE_MATCH = 1, CHOOSE_ROOM };
enum { PAGE_ROWS = 12 };

static const rp_shortcut hints[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Watch"},
                                    {FOLLOW, SDLK_f, "y", "Follow from match to match"},
                                    RP_BACK_SHORTCUT,
                                    {0}};

static void create(void *state, const rp_app_context *context) {
    rp_room_table_begin(state, context, PAGE_ROWS, RP_ROOMS_TO_WATCH);
}

static rp_outcome update(void *state, const rp_event *event) {
    rp_room_table *rooms = state;
    const rp_ui_action *action = rp_action_in(event);
    if (!action) {
        rp_room_table_take(rooms, event);
    } else if (action->kind == RP_UI_BACK) {
        return (rp_outcome){"back"};
    } else if (rp_table_update(&rooms->table, action)) {
        if (action->kind == RP_UI_ACCEPT) return (rp_outcome){"watch", CHOOSE_MATCH};
        if (action->kind == FOLLOW) return (rp_outcome){"follow", CHOOSE_ROOM};
    }
    return (rp_outcome){0};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const rp_room_summary *room = rp_room_table_selected(state);
    if (effect == CHOOSE_MATCH) {
        context->args.match_id = rp_text_of("%s", room->match_id);
    } else { // An invite-only room's code is not listed.
        context->args.followed = room->code[0]
                                     ? (rp_followed){"room", rp_text_of("%s", room->code)}
                                     : (rp_followed){"player", rp_text_of("%s", room->creator)};
    }
    context->args.came_from = "live";
}

static void render(const void *state, rp_canvas *canvas) {
    const rp_room_table *rooms = state;
    rp_draw_room_table(canvas, rp_draw_page(canvas, "Live", rooms->server.text, hints), rooms,
                       "Nobody is playing just now. Matches appear here as they start.");
}

const rp_screen rp_live_screen = {
    sizeof(rp_room_table), RP_ON(ROOMS),     .create = create, .activate = rp_activate_room_list,
    .shortcuts = hints,    .update = update, .output = output, .render = render,
};
