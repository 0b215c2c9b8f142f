// The ways into an online match, the rooms that have a seat free, and a cluster's hosts.
#include "core/descriptor.h"
#include "screens/room_table.h"

/// The choice of a cluster's hosts, each with its ping. It has no rows on a single server.
typedef struct host_table {
    rp_table table;
    const rp_host_ping *pings; ///< The one in use first.
    int count;
} host_table;

enum { HOST_COLUMNS = 3, HOST_PAGE_ROWS = 2 };

static int index_of(rp_cell cell) {
    return cell.y * HOST_COLUMNS + cell.x;
}

static bool has_host(const rp_table *table, rp_cell cell) {
    return index_of(cell) < ((const host_table *)table->source)->count;
}

/// The ping comes first, since a long name is cut at its end.
static rp_text host_text(const void *source, rp_cell cell) {
    const host_table *self = source;
    if (index_of(cell) >= self->count) return (rp_text){""};
    const rp_host_ping *host = &self->pings[index_of(cell)];
    rp_text ping = host->round_trip ? rp_text_of("%d ms", (int)(host->round_trip / RP_MILLISECOND))
                                    : rp_text_of(host->failed ? "Out of reach" : "… ms");
    return rp_text_of("%s  ·  %s", ping.text, host->server.text);
}

/// Draws it at the top of `area`, and cuts off what it took.
static void draw_host_table(rp_canvas *canvas, rp_rect *area, const host_table *hosts) {
    if (!hosts->count) return;
    const rp_table_format *format = RP_MERGE(
        RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED, .font_size = RP_FONT_LIST),
        RP_STYLE(RP_WHERE(has_host), .fill = RP_COLOR_PANEL),
        RP_STYLE(RP_FIRST_CELL, .color = RP_COLOR_GOOD, .fill = RP_COLOR_RAISED),
        RP_STYLE(RP_SELECTED_CELL, .color = RP_COLOR_TEXT, .focused = true), RP_SIZE_TO_CONTENT,
        RP_PADDING(8, 5), RP_WIDTH(RP_ALL, 286), RP_CENTER_TEXT(RP_ALL), RP_GRID(11, 4));
    rp_cut_top(area, rp_draw_table(canvas, &hosts->table, format, *area));
    rp_draw_pager(canvas, &hosts->table,
                  rp_cut_top(area, hosts->table.rows > HOST_PAGE_ROWS ? 24 : 12));
}

enum { CHOOSE_WAY = 1, CHOOSE_ROOM, CHOOSE_HOST, REFUSE };
enum { PAGE_ROWS = 10 };

static const char *const ways[] = {[RP_JOIN_QUICK] = "Quick match",
                                   [RP_JOIN_CREATE] = "Create a room",
                                   [RP_JOIN_CODE] = "Join with a code"};
static const rp_shortcut hints[] = {
    {RP_UI_ACCEPT, SDLK_RETURN, "a", "Select"}, RP_BACK_SHORTCUT, {0}};

typedef struct lobby {
    host_table hosts;
    rp_table buttons;
    rp_room_table rooms;
    const rp_game *game; ///< Of the chosen room.
    rp_error refusal;
    int online_count;
} lobby;

static rp_text button_text(const void *source, rp_cell cell) {
    (void)source;
    return rp_text_of("%s", ways[cell.x]);
}

static void create(void *state, const rp_app_context *context) {
    lobby *self = state;
    self->buttons =
        (rp_table){button_text, NULL, 1, RP_COUNT(ways), .selected.x = context->args.join.kind};
    rp_room_table_begin(&self->rooms, context, PAGE_ROWS, RP_ROOMS_TO_JOIN);
    self->rooms.table.unfocused = true;
    self->hosts.table = (rp_table){host_text,
                                   &self->hosts,
                                   0,
                                   HOST_COLUMNS,
                                   .page_rows = HOST_PAGE_ROWS,
                                   .limits = {has_host},
                                   .unfocused = true};
}

static void activate(const void *state, rp_app_context *context) {
    rp_activate_room_list(state, context);
    rp_add_pinger(rp_bus_add_manager(context->bus, RP_OWN_THREAD), &context->session);
}

static void take_pings(lobby *self, const rp_event *event) {
    rp_table *table = &self->hosts.table;
    self->hosts.pings = event->data;
    self->hosts.count = (int)(event->size / sizeof(rp_host_ping));
    if (!has_host(table, table->selected)) table->selected = (rp_cell){0};
    rp_table_resize(table, (self->hosts.count + HOST_COLUMNS - 1) / HOST_COLUMNS);
    self->rooms.table.page_rows = PAGE_ROWS - (int)rp_min(table->rows, 3);
}

/// Moves the focus among the hosts, buttons and rooms. Returns whether that used up the action.
static bool pass_focus(lobby *self, const rp_ui_action *action) {
    rp_table *hosts = &self->hosts.table, *rooms = &self->rooms.table;
    if (hosts->rows && (action->table == hosts || (rooms->unfocused && action->table != rooms))) {
        rooms->unfocused = true;
        bool moved = rp_table_pass_focus(hosts, &self->buttons, action);
        if (moved || !hosts->unfocused) return moved;
    }
    hosts->unfocused = true;
    self->buttons.unfocused = !rooms->unfocused;
    return rp_table_pass_focus(&self->buttons, rooms, action);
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

static rp_outcome update(void *state, const rp_event *event) {
    lobby *self = state;
    const rp_ui_action *action = rp_action_in(event);
    if (event->kind == RP_EVENT_ROOMS) rp_room_table_take(&self->rooms, event);
    const rp_online_status *status = rp_event_data(event, RP_EVENT_ONLINE_STATUS);
    if (status) self->online_count = status->online_count;
    if (event->kind == RP_EVENT_PINGS) take_pings(self, event);
    bool moved_focus = pass_focus(self, action ? action : &(rp_ui_action){0});
    if (!action || moved_focus) return (rp_outcome){0};
    if (action->kind == RP_UI_BACK) return (rp_outcome){"back"};
    rp_table *hosts = &self->hosts.table, *rooms = &self->rooms.table;
    rp_table *focused = !hosts->unfocused ? hosts : !rooms->unfocused ? rooms : &self->buttons;
    if (!rp_table_update(focused, action) || action->kind != RP_UI_ACCEPT) return (rp_outcome){0};
    if (focused == hosts) return (rp_outcome){"host", CHOOSE_HOST};
    return focused == rooms ? choose_room(self) : (rp_outcome){"game", CHOOSE_WAY};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const lobby *self = state;
    rp_screen_args *args = &context->args;
    args->online = true;
    if (effect == REFUSE) rp_display_notify(&context->display, &self->refusal, true);
    if (effect == CHOOSE_WAY) args->join.kind = self->buttons.selected.x;
    if (effect == CHOOSE_HOST) {
        rp_error error;
        const char *host = self->hosts.pings[index_of(self->hosts.table.selected)].server.text;
        rp_settings_changed(context, rp_settings_set_server(&context->settings, host, &error),
                            &error);
    }
    if (effect != CHOOSE_ROOM) return;
    const rp_room_summary *room = rp_room_table_selected(&self->rooms);
    rp_screen_args_choose_game(args, self->game, 0);
    args->room_is_listed = true;
    args->join.kind = RP_JOIN_CODE;
    args->join.any_size = false;
    args->join.settings = room->settings;
    rp_copy_text(args->join.code, sizeof args->join.code, room->code);
}

static const rp_table_format *const buttons_format = RP_MERGE(
    RP_STYLE(RP_ALL, .fill = RP_COLOR_PANEL, .font_size = RP_FONT_MENU),
    RP_STYLE(RP_SELECTED_CELL, .color = RP_COLOR_TEXT, .focused = true), RP_SIZE_TO_CONTENT,
    RP_PADDING(0, 14), RP_WIDTH(RP_ALL, 286), RP_CENTER_TEXT(RP_ALL), RP_GRID(11, 0));

static void render(const void *state, rp_canvas *canvas) {
    const lobby *self = state;
    rp_text subtitle = self->rooms.server;
    if (self->rooms.has_list)
        subtitle = rp_text_of("%d online  ·  %s", self->online_count, subtitle.text);
    rp_rect body = rp_draw_page(canvas, "Lobby", subtitle.text, hints);
    draw_host_table(canvas, &body, &self->hosts);
    rp_cut_top(&body, rp_draw_table(canvas, &self->buttons, buttons_format, body) + 20);
    rp_draw_room_table(canvas, body, &self->rooms,
                       "No room has a seat free. Start one, and others can join you.");
}

const rp_screen rp_lobby_screen = {
    sizeof(lobby),    RP_ON(ROOMS) | RP_ON(PINGS) | RP_ON(ONLINE_STATUS),
    .create = create, .activate = activate,
    .update = update, .output = output,
    .render = render,
};
