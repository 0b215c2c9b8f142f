// Waiting in a room for its match to start.
#include "core/descriptor.h"
#include "screens/screen.h"
#include "sys/logger.h"

enum { READY = 1, START, SEAT_OPTION, KICK, LEAVE };
enum { ANNOUNCE = 1, SEND_COMMAND };
enum { SEAT, PLAYER, CHOICES, STATE, COLUMNS };
enum { SEAT_ROWS = 11, MENU_ROWS = 6 };

typedef struct room {
    const rp_game *game;
    rp_text server;
    rp_online_status status;
    int seat_to_kick;
    rp_table seats;
    rp_menu menu;
    rp_room_command command;
} room;

static const rp_room_seat *seat_at(const room *self, int seat) {
    return &self->status.room.seats[seat];
}

static rp_text choices_text(const room *self, const rp_player *player) {
    rp_text all = {""};
    for (int i = 0; i < self->game->seat_options.count; i++) {
        const rp_option *option = &self->game->seat_options.items[i];
        if (!rp_option_applies(option, self->status.room.settings.rules.mode)) continue;
        all = rp_text_of("%s%s%s", all.text, all.text[0] ? ", " : "",
                         rp_option_text(option, player->options[i]).text);
    }
    return all;
}

static rp_text cell_text(const void *source, rp_cell cell) {
    const room *self = source;
    const rp_room_seat *seat = seat_at(self, cell.y);
    if (cell.x == SEAT) return rp_text_of("%d", cell.y + 1);
    if (!seat->player.name[0]) return rp_text_of("%s", cell.x == PLAYER ? "Free" : "");
    if (cell.x == PLAYER) return rp_text_of("%s%s", seat->player.name, seat->yours ? " (you)" : "");
    if (cell.x == CHOICES) return choices_text(self, &seat->player);
    return rp_text_of(seat->ready ? "Ready" : "Not ready");
}

static bool is_free(const rp_table *table, rp_cell cell) {
    return !seat_at(table->source, cell.y)->player.name[0];
}

static bool says_ready(const rp_table *table, rp_cell cell) {
    return cell.x == STATE && seat_at(table->source, cell.y)->ready;
}

/// The next seat of another machine's player from `seat` on, going round, or -1.
static int find_other_player(const room *self, int seat, int step) {
    for (int tries = self->seats.rows; tries > 0; tries--, seat += step) {
        seat = (seat + self->seats.rows) % self->seats.rows;
        if (seat_at(self, seat)->player.name[0] && !seat_at(self, seat)->yours) return seat;
    }
    return -1;
}

static int count_players(const room *self) {
    int count = 0;
    for (int seat = 0; seat < self->seats.rows; seat++)
        count += seat_at(self, seat)->player.name[0] != 0;
    return count;
}

static bool we_are_ready(const room *self) {
    bool ready = true;
    for (int seat = 0; seat < self->seats.rows; seat++) {
        ready &= seat_at(self, seat)->ready || !seat_at(self, seat)->yours;
    }
    return ready;
}

static bool is_starting(const room *self) {
    return self->status.room.phase == RP_ROOM_COUNTDOWN;
}

/// Why "Start now" would do nothing, if so.
static rp_text start_text(const room *self) {
    int mode = RP_FIND_NAME(self->game->modes, self->status.room.settings.rules.mode);
    int fewest = mode < 0 ? 1 : rp_mode_seats(self->game, mode).min;
    if (count_players(self) < fewest) return rp_text_of("Needs %d players", fewest);
    return rp_text_of("%s", is_starting(self) ? "Starting" : "");
}

static void list_seat_options(room *self) {
    for (int seat = 0, person = 0; seat < self->seats.rows; seat++) {
        const rp_room_seat *own = seat_at(self, seat);
        for (int i = 0; own->yours && i < self->game->seat_options.count; i++) {
            const rp_option *option = &self->game->seat_options.items[i];
            if (!rp_option_applies(option, self->status.room.settings.rules.mode)) continue;
            rp_text label = person ? rp_text_of("%s %d", option->title, person + 1)
                                   : rp_text_of("%s", option->title);
            rp_menu_add(&self->menu,
                        (rp_menu_item){RP_ITEM_CHOICE, SEAT_OPTION, seat * RP_MAX_SEAT_OPTIONS + i,
                                       label, rp_option_text(option, own->player.options[i])});
        }
        person += own->yours;
    }
}

/// "Start now" can be selected even while the server would ignore it. Otherwise the selection would
/// slip to "Ready", where the next Enter calls the start off.
static void list_items(room *self) {
    rp_menu *menu = &self->menu;
    bool leads = self->status.room.you_lead;
    rp_menu_begin(menu, MENU_ROWS);
    if (leads) rp_menu_add_value(menu, RP_ITEM_BUTTON, START, "Start now", start_text(self));
    rp_menu_add_value(menu, RP_ITEM_CHOICE, READY, "Ready",
                      rp_text_of(we_are_ready(self) ? "Yes" : "No"));
    list_seat_options(self);
    rp_menu_add_button(menu, LEAVE, "Leave");
    self->seat_to_kick = find_other_player(self, self->seat_to_kick, 1);
    if (leads && self->seat_to_kick >= 0) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, KICK, "Remove",
                          rp_text_of("%s", seat_at(self, self->seat_to_kick)->player.name));
    }
    rp_menu_end(menu);
}

static void create(void *state, const rp_app_context *context) {
    room *self = state;
    self->game = context->args.game;
    self->server = rp_text_of("%s", context->settings.server);
    self->seats =
        (rp_table){cell_text, self, 0, COLUMNS, .page_rows = SEAT_ROWS, .unfocused = true};
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_online_session(model, &context->session);
    rp_add_room_member(model, &context->session, &context->args.join);
    rp_display_load(&context->display, context->args.game);
}

static rp_outcome take_status(room *self, const rp_online_status *status) {
    bool is_new = status->in_room && strcmp(status->room.code, self->status.room.code) != 0;
    self->status = *status;
    rp_table_resize(&self->seats, status->room.settings.rules.seat_count);
    if (status->in_room) list_items(self);
    return (rp_outcome){status->phase == RP_CLIENT_PLAYING ? "play" : NULL, is_new ? ANNOUNCE : 0};
}

static rp_room_command change_seat_option(const room *self, rp_menu_result pick) {
    rp_room_command command = {RP_COMMAND_OPTIONS, .seat = pick.index / RP_MAX_SEAT_OPTIONS};
    int option = pick.index % RP_MAX_SEAT_OPTIONS;
    rp_range range = rp_option_range(&self->game->seat_options.items[option]);
    memcpy(command.options, seat_at(self, command.seat)->player.options, sizeof command.options);
    command.options[option] = rp_cycle(command.options[option], pick.step, range.min, range.max);
    return command;
}

static rp_outcome update(void *state, const rp_event *event) {
    room *self = state;
    if (event->kind == RP_EVENT_ONLINE_STATUS) return take_status(self, event->data);
    const rp_ui_action *action = event->data;
    if (action->kind == RP_UI_PAGE_UP || action->kind == RP_UI_PAGE_DOWN) {
        rp_table_update(&self->seats, action);
        return (rp_outcome){0};
    }
    rp_menu_result pick = rp_menu_update(&self->menu, action);
    switch (pick.id) {
    case RP_PICK_BACK:
    case LEAVE: return (rp_outcome){"back"};
    case READY: self->command = (rp_room_command){RP_COMMAND_READY, !we_are_ready(self)}; break;
    case START: self->command = (rp_room_command){RP_COMMAND_START}; break;
    case SEAT_OPTION: self->command = change_seat_option(self, pick); break;
    case KICK:
        self->command = (rp_room_command){RP_COMMAND_KICK, .seat = self->seat_to_kick};
        if (pick.accepted) break;
        self->seat_to_kick = find_other_player(self, self->seat_to_kick + pick.step, pick.step);
        list_items(self);
        return (rp_outcome){0};
    default: return (rp_outcome){0};
    }
    return (rp_outcome){.effect = SEND_COMMAND};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const room *self = state;
    if (effect == ANNOUNCE) rp_say(RP_INFO, "room code: %s", self->status.room.code);
    if (effect == SEND_COMMAND) RP_EMIT(context->bus, ROOM_COMMAND, &self->command);
}

static rp_text progress_text(const room *self) {
    int missing = self->seats.rows - count_players(self);
    if (is_starting(self)) {
        return rp_text_of("Starting in %d", (int)rp_max(1, self->status.countdown_seconds));
    }
    if (self->status.room.phase == RP_ROOM_PLAYING) return (rp_text){"One moment…"};
    if (!missing) return (rp_text){"Waiting until all are ready"};
    return rp_text_of("Waiting for %d more %s", missing, missing == 1 ? "player" : "players");
}

static void draw_code(const room *self, rp_canvas *canvas, rp_rect plate) {
    const rp_room_view *view = &self->status.room;
    bool starting = is_starting(self);
    rp_draw_box(canvas, plate, RP_COLOR_PANEL);
    plate = rp_inset(plate, 16, 14);
    rp_draw_label(canvas, rp_cut_top(&plate, 20),
                  (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_CENTER},
                  "Others join with this code");
    rp_text code = rp_text_of("%.4s %s", view->code, view->code + 4);
    rp_draw_label(canvas, rp_cut_top(&plate, 52), (rp_pen){38, RP_COLOR_TEXT, RP_ALIGN_CENTER},
                  SDL_strupr(code.text));
    rp_pen pen = {starting ? RP_FONT_MENU + 2 : RP_FONT_LIST,
                  starting ? RP_COLOR_GOOD : RP_COLOR_ACCENT, RP_ALIGN_CENTER};
    rp_draw_label(canvas, plate, pen, progress_text(self).text);
}

static void render(const void *state, rp_canvas *canvas) {
    const room *self = state;
    const rp_rules *rules = &self->status.room.settings.rules;
    if (!self->status.in_room) {
        rp_draw_placeholder(canvas,
                            rp_draw_page(canvas, "Connecting", "", rp_menu_hints(&self->menu)),
                            rp_text_of("Asking %s for a seat…", self->server.text).text);
        return;
    }
    rp_rect body =
        rp_draw_page(canvas, "Room", rp_game_text(self->game, rules->game, rules->mode).text,
                     rp_menu_hints(&self->menu));
    rp_rect left = rp_cut_left(&body, 380);
    draw_code(self, canvas, rp_cut_top(&left, 130));
    rp_cut_top(&left, 16);
    rp_draw_menu(canvas, &self->menu, left);

    const rp_table_format *format =
        RP_MERGE(RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED, .fill = RP_COLOR_PANEL),
                 RP_IF(RP_WHERE(is_free), RP_STYLE(RP_ALL, .color = RP_COLOR_FAINT),
                       RP_STYLE(RP_COLUMN(PLAYER), .color = RP_COLOR_TEXT)),
                 RP_STYLE(RP_WHERE(says_ready), .color = RP_COLOR_GOOD), RP_SIZE_TO_CONTENT,
                 RP_PADDING(12, 9), RP_WIDTH(RP_COLUMN(STATE), 104), RP_ALIGN_COLUMNS,
                 RP_STRETCH(RP_COLUMN(PLAYER)), RP_RIGHT_TEXT(RP_COLUMN(STATE)), RP_GRID(0, 4));
    rp_cut_left(&body, 30);
    rp_cut_top(&body, rp_draw_table(canvas, &self->seats, format, body));
    rp_draw_pager(canvas, &self->seats, rp_cut_top(&body, 30));
}

const rp_screen rp_room_screen = {
    sizeof(room),         RP_ON(ONLINE_STATUS),       .create = create,
    .activate = activate, .input = rp_standard_input, .update = update,
    .output = output,     .render = render,
};
