// The result of a match, with the run replaying behind it.
#include "core/descriptor.h"
#include "screens/screen.h"

enum { AGAIN = 1, ROOM, RACE, WATCH, UNLIST, MENU };
enum { PLACE, PLAYER, TEAM, SCORE, COLUMNS };
enum { PAGE_ROWS = 5, ONLINE_PAGE_ROWS = 4, PANEL_WIDTH = 350 };

static const char *const results[] = {[AGAIN] = "again", [ROOM] = "room",   [UNLIST] = "unlist",
                                      [RACE] = "race",   [WATCH] = "watch", [MENU] = "back"};

typedef struct score {
    const rp_game *game;
    const rp_results *results; ///< Sorted by place.
    rp_header header;
    rp_text footnote;
    bool online, has_teams;
    int own_seat;
    rp_table table;
    rp_menu menu;
    const rp_frame *frame;
    const rp_online_status *status; ///< NULL with no session.
} score;

static rp_text cell_text(const void *source, rp_cell cell) {
    const score *self = source;
    const rp_result *result = &self->results->players[cell.y];
    switch (cell.x) {
    case PLACE: return rp_text_of("%d", result->standing.place);
    case PLAYER: return rp_text_of("%s%s", result->player.name, result->left ? " (left)" : "");
    case TEAM:
        return self->has_teams ? rp_text_of("Team %d", result->standing.team) : (rp_text){""};
    default: return rp_text_of("%d", result->standing.score);
    }
}

static int by_place(const void *first, const void *second) {
    const rp_result *a = first, *b = second;
    return a->standing.place != b->standing.place ? a->standing.place - b->standing.place
                                                  : a->seat - b->seat;
}

static bool is_in_room(const score *self) {
    return self->status && self->status->in_room;
}

static void list_items(score *self) {
    int people = 0;
    for (int i = 0; i < self->results->player_count; i++)
        people += !self->results->players[i].player.bot;
    rp_menu *menu = &self->menu;
    rp_menu_begin(menu, 0);
    rp_menu_add_button(menu, AGAIN, self->online ? "Rematch" : "Play again");
    if (self->online) rp_menu_add_button(menu, ROOM, "Back to the room");
    if (!self->online) rp_menu_add_button(menu, RACE, "Race this run's ghost");
    rp_menu_add_button(menu, WATCH, "Watch the replay");
    if (self->online) rp_menu_add_button(menu, RACE, "Leave, and race the ghost");
    if (self->online && people == 1) rp_menu_add_button(menu, UNLIST, "Unlist this match…");
    rp_menu_add_button(menu, MENU, self->online ? "Leave the room" : "Main menu");
    rp_menu_end(menu);
}

static void create(void *state, const rp_app_context *context) {
    score *self = state;
    const rp_screen_args *args = &context->args;
    self->game = args->game;
    self->results = args->results;
    self->online = args->online;
    rp_header_read(rp_buffer_bytes(&args->replay), &self->header, &(size_t){0}, &(rp_error){""});
    self->footnote = rp_text_of(args->file.text[0] ? "Saved to your replays" : "Not saved");
    qsort(args->results->players, args->results->player_count, sizeof(rp_result), by_place);
    for (int i = 0; i < self->results->player_count; i++) {
        const rp_result *result = &self->results->players[i];
        self->has_teams |= result->standing.team != self->results->players[0].standing.team;
        if (strcmp(result->player.name, args->join.players[0].name) == 0)
            self->own_seat = result->seat;
    }
    self->table = (rp_table){cell_text,
                             self,
                             self->results->player_count,
                             COLUMNS,
                             .page_rows = self->online ? ONLINE_PAGE_ROWS : PAGE_ROWS,
                             .unfocused = true};
    list_items(self);
}

static void activate(const void *state, rp_app_context *context) {
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_background_session(model, &context->session);
    rp_add_playback(
        model, (rp_playback_config){context->args.game, rp_buffer_bytes(&context->args.replay),
                                    .backdrop = true, .follow = ((const score *)state)->own_seat});
    if (rp_app_reloads(context)) rp_add_build_watcher(context->bus, &context->reloader);
}

static rp_outcome update(void *state, const rp_event *event) {
    score *self = state;
    const rp_ui_action *action = rp_action_in(event);
    if (event->kind == RP_EVENT_FRAME) self->frame = event->data;
    if (event->kind == RP_EVENT_ONLINE_STATUS) self->status = event->data;
    if (self->status && self->status->phase == RP_CLIENT_PLAYING) return (rp_outcome){"play"};
    if (action && (action->kind == RP_UI_PAGE_UP || action->kind == RP_UI_PAGE_DOWN)) {
        rp_table_update(&self->table, action);
        return (rp_outcome){0};
    }
    rp_menu_result pick = rp_menu_update(&self->menu, action);
    if (pick.id == RP_PICK_BACK) pick.id = is_in_room(self) ? ROOM : MENU;
    return (rp_outcome){results[pick.id]};
}

static rp_text column_text(const score *self, int column) {
    int32_t value = self->results->columns[column];
    if (self->game->columns.items[column].unit != RP_UNIT_TICKS) return rp_text_of("%d", value);
    uint32_t ticks = (uint32_t)rp_max(0, value), rate = rp_game_tick_rate(self->game);
    return rp_text_of("%s.%02u", rp_duration_text(ticks, rate).text, ticks % rate * 100 / rate);
}

static rp_text headline(const score *self) {
    const rp_results *all = self->results;
    int mode = RP_FIND_NAME(self->game->modes, self->header.rules.mode);
    const char *ranked_by = mode < 0 ? NULL : self->game->modes.items[mode].ranked_by;
    int column = ranked_by ? RP_FIND_NAME(self->game->columns, ranked_by) : -1;
    if (column >= 0) {
        return rp_text_of("%s %s", self->game->columns.items[column].title,
                          column_text(self, column).text);
    }
    if (all->player_count < 2) return rp_text_of("Score %d", all->score);
    const rp_result *best = &all->players[0];
    for (int i = 1; i < all->player_count; i++) {
        const rp_standing *rival = &all->players[i].standing;
        bool is_ally = self->has_teams && rival->team == best->standing.team;
        if (rival->place == best->standing.place && !is_ally) return (rp_text){"A draw"};
    }
    return self->has_teams ? rp_text_of("Team %d wins", best->standing.team)
                           : rp_text_of("%s wins", best->player.name);
}

/// A figure is never broken across lines.
static rp_text add_figure(const rp_text *figures, const char *title, rp_text value) {
    rp_text all = rp_text_of("%s%s", figures->text, figures->text[0] ? "     " : "");
    rp_text words = rp_text_of("%s", title);
    for (char *rest = words.text; rest;)
        all = rp_text_of("%s%s\u00a0", all.text, strsep(&rest, " "));
    return rp_text_of("%s%s", all.text, value.text);
}

static rp_text figures(const score *self) {
    rp_text all = add_figure(&(rp_text){""}, "Lasted",
                             rp_duration_text(self->results->ticks, self->header.tick_rate));
    for (int i = 0; i < self->game->columns.count; i++) {
        all = add_figure(&all, self->game->columns.items[i].title, column_text(self, i));
    }
    return all;
}

static const rp_table_format *const format =
    RP_MERGE(RP_STYLE(RP_COLUMN(PLACE), .color = RP_COLOR_MUTED),
             RP_STYLE(RP_COLUMN(TEAM), .color = RP_COLOR_MUTED),
             RP_STYLE(RP_ROW(0), .color = RP_COLOR_ACCENT), RP_SIZE_TO_CONTENT, RP_PADDING(6, 6),
             RP_ALIGN_COLUMNS, RP_STRETCH(RP_COLUMN(PLAYER)), RP_RIGHT_TEXT(RP_COLUMN(SCORE)),
             RP_GRID(0, 0));

static void render(const void *state, rp_canvas *canvas) {
    const score *self = state;
    const rp_rules *rules = &self->header.rules;
    canvas->title = (rp_text){"Score"};
    rp_rect backdrop = rp_canvas_area(canvas), panel = backdrop;
    backdrop.width += PANEL_WIDTH; // Its middle is then the middle of what the panel leaves.
    if (self->frame) rp_draw_frame(canvas, backdrop, self->frame, NULL);
    panel = rp_cut_left(&panel, PANEL_WIDTH);
    rp_draw_box(canvas, panel, rp_fade(RP_COLOR_BACKGROUND, 0.95F))->radius = 0;
    rp_draw_rect(canvas->scene, PANEL_WIDTH, 0, 1, canvas->height, RP_COLOR_RAISED);

    rp_rect column = rp_centered(panel, PANEL_WIDTH - 56, 540);
    const rp_pen small = {RP_FONT_SMALL, RP_COLOR_MUTED};
    rp_draw_label(canvas, rp_cut_top(&column, 22), (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED},
                  rp_game_text(self->game, rules->game, rules->mode).text);
    rp_text title = headline(self);
    float fit = column.width / rp_text_width(canvas, title.text, 34);
    rp_draw_label(canvas, rp_cut_top(&column, 50),
                  (rp_pen){SDL_clamp(33 * fit, 20, 34), RP_COLOR_TEXT}, title.text);
    rp_cut_top(&column, rp_draw_paragraph(canvas, column, small, figures(self).text) + 14);
    if (self->table.rows > 1)
        rp_cut_top(&column, rp_draw_table(canvas, &self->table, format, column));
    rp_draw_pager(canvas, &self->table, rp_cut_top(&column, 26));
    rp_cut_top(&column, column.height - 43.0F * self->menu.table.rows - 28);
    rp_cut_top(&column, rp_draw_menu(canvas, &self->menu, column) + 10);
    const rp_text news = self->status ? rp_rematch_text(self->status) : (rp_text){""};
    rp_draw_paragraph(canvas, column,
                      news.text[0] ? (rp_pen){RP_FONT_LIST, RP_COLOR_ACCENT} : small,
                      news.text[0] ? news.text : self->footnote.text);
}

const rp_screen rp_score_screen = {
    sizeof(score),
    RP_ON(FRAME) | RP_ON(FAILED) | RP_ON(ONLINE_STATUS),
    .create = create,
    .activate = activate,
    .input = rp_standard_input,
    .update = update,
    .render = render,
};
