// The ways into an online match, and the rooms that have a seat free.
#include "core/descriptor.h"
#include "screens/room_table.h"

enum { CHOOSE_WAY = 1, CHOOSE_ROOM, REFUSE };
enum { PAGE_ROWS = 10 };

static const char *const ways[] = {[RP_JOIN_QUICK] = "Quick match",
                                   [RP_JOIN_CREATE] = "Create a room",
                                   [RP_JOIN_CODE] = "Join with a code"};
static const rp_shortcut hints[] = {
    {RP_INTENT_ACCEPT, SDLK_RETURN, "a", "Select"}, RP_BACK_SHORTCUT, {0}};

typedef struct lobby {
    rp_table buttons;
    rp_room_table rooms;
    const rp_game *game; ///< Of the chosen room.
    rp_error refusal;
} lobby;

static rp_text button_text(const void *source, rp_cell cell) {
    (void)source;
    return rp_text_of("%s", ways[cell.x]);
}

static bool has_room(const rp_room_summary *room) {
    return room->has_room;
}

static void create(void *state, const rp_desk *desk) {
    lobby *self = state;
    self->buttons =
        (rp_table){button_text, NULL, 1, RP_COUNT(ways), .selected.x = desk->plan.join.kind};
    rp_room_table_begin(&self->rooms, desk, PAGE_ROWS, has_room);
    self->rooms.table.unfocused = true;
}

static rp_outcome choose_room(lobby *self) {
    const rp_rules *rules = &rp_room_table_selected(&self->rooms)->settings.rules;
    const rp_module *module =
        rp_library_find(self->rooms.library, rules->game, rules->version, &self->refusal);
    if (!module || !rp_rules_validate(rules, module->game, &self->refusal)) {
        return (rp_outcome){.effect = REFUSE};
    }
    self->game = module->game;
    return (rp_outcome){"room", CHOOSE_ROOM};
}

static rp_outcome update(void *state, const rp_event *event, const rp_timer *timer) {
    (void)timer;
    lobby *self = state;
    const rp_intent *intent = rp_intent_in(event);
    if (!intent) rp_room_table_take(&self->rooms, event);
    bool moved_focus =
        rp_table_pass_focus(&self->buttons, &self->rooms.table, intent ? intent : &(rp_intent){0});
    if (!intent || moved_focus) return (rp_outcome){0};
    if (intent->kind == RP_INTENT_BACK) return (rp_outcome){"back"};
    bool in_list = self->buttons.unfocused;
    if (!rp_table_update(in_list ? &self->rooms.table : &self->buttons, intent) ||
        intent->kind != RP_INTENT_ACCEPT) {
        return (rp_outcome){0};
    }
    return in_list ? choose_room(self) : (rp_outcome){"game", CHOOSE_WAY};
}

static void output(const void *state, int effect, rp_desk *desk) {
    const lobby *self = state;
    rp_plan *plan = &desk->plan;
    plan->online = true;
    if (effect == REFUSE) rp_display_notify(&desk->display, &self->refusal, true);
    if (effect == CHOOSE_WAY) plan->join.kind = self->buttons.selected.x;
    if (effect != CHOOSE_ROOM) return;
    const rp_room_summary *room = rp_room_table_selected(&self->rooms);
    rp_plan_choose_game(plan, self->game, 0);
    plan->room_is_listed = true;
    plan->join.kind = RP_JOIN_CODE;
    plan->join.any_size = false;
    plan->join.settings = room->settings;
    rp_copy_text(plan->join.code, sizeof plan->join.code, room->code);
}

static const rp_look *const buttons_look =
    RP_MERGE(RP_STYLE(RP_ALL, .fill = RP_COLOR_PANEL, .font_size = RP_FONT_MENU),
             RP_STYLE(RP_SELECTED_CELL, .color = RP_COLOR_BACKGROUND, .fill = RP_COLOR_ACCENT),
             RP_SIZE_TO_CONTENT, RP_PADDING(0, 14), RP_WIDTH(RP_ALL, 286), RP_CENTER_TEXT(RP_ALL),
             RP_GRID(11, 0));

static void render(const void *state, rp_canvas *canvas, const rp_timer *timer) {
    (void)timer;
    const lobby *self = state;
    rp_rect body = rp_draw_page(canvas, "Lobby", self->rooms.server.text, hints);
    rp_cut_top(&body, rp_draw_table(canvas, &self->buttons, buttons_look, body) + 20);
    rp_draw_room_table(canvas, body, &self->rooms,
                       "No room has a seat free. Start one, and others can join you.");
}

const rp_screen rp_lobby_screen = {
    sizeof(lobby),
    RP_ON(ROOMS),
    .create = create,
    .activate = rp_activate_room_list,
    .input = rp_standard_input,
    .update = update,
    .output = output,
    .render = render,
};
