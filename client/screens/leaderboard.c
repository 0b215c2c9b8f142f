// The server's leaderboards: each mode's best results, and its players' ratings.
#include "managers/web_api.h"
#include "screens/screen.h"

enum { SWITCH_KIND = RP_UI_OWN, FIND_OWN, RACE, FOLLOW };
enum { ASK = 1, OPEN, CHOOSE_PLAYER };
enum { PLACE, PLAYER, VALUE, DETAIL, COLUMNS };
enum { PAGE_ROWS = 11 };

enum { MATCH_SHORTCUTS = 2 }; ///< The first ones, which a rating has no use for.
static const rp_shortcut shortcuts[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Watch"},
                                        {RACE, SDLK_g, "x", "Race the ghost"},
                                        {FOLLOW, SDLK_f, "start", "Follow"},
                                        {RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Board"},
                                        {SWITCH_KIND, SDLK_TAB, "back", "Results or ratings"},
                                        {FIND_OWN, SDLK_m, "y", "Me"},
                                        RP_BACK_SHORTCUT,
                                        {0}};

typedef struct leaderboard {
    const rp_thumbnails *games;
    rp_text server, own_name;
    rp_board_choice choice;
    int request_number;
    const rp_web_answer *answer; ///< NULL until the latest request has one.
    rp_table kinds, table;
    rp_purpose purpose;
} leaderboard;

static const rp_game *game_of(const leaderboard *self) {
    return self->games->items[self->choice.game].game;
}

static const json_t *entries_of(const leaderboard *self) {
    return json_object_get(self->answer->json, "entries");
}

static const json_t *entry_in(const leaderboard *self, int row) {
    return json_array_get(entries_of(self), row - 1);
}

static rp_text heading_text(const leaderboard *self, int column) {
    const int ranked = rp_ranking_column(game_of(self), self->choice.mode);
    const char *value = ranked < 0 ? "Score" : game_of(self)->columns.items[ranked].title;
    const char *const titles[][COLUMNS] = {{"Place", "Player", value, "Played"},
                                           {"Place", "Player", "Rating", "Matches"}};
    return rp_text_of("%s", titles[self->choice.ratings][column]);
}

static rp_text cell_text(const void *source, rp_cell cell) {
    const leaderboard *self = source;
    if (cell.y == 0) return heading_text(self, cell.x);
    const json_t *entry = entry_in(self, cell.y);
    if (cell.x == PLACE) return rp_text_of("%d", rp_json_int(entry, "place"));
    if (cell.x == PLAYER) return rp_text_of("%s", rp_json_text(entry, "name"));
    if (self->choice.ratings) {
        const bool is_provisional = json_is_true(json_object_get(entry, "provisional"));
        return cell.x == DETAIL
                   ? rp_text_of("%d", rp_json_int(entry, "matches"))
                   : rp_text_of("%d%s", rp_json_int(entry, "rating"), is_provisional ? "?" : "");
    }
    if (cell.x == DETAIL) return rp_date_text(rp_parse_api_time(rp_json_text(entry, "started_at")));
    const rp_game *game = game_of(self);
    return rp_column_text(game, rp_ranking_column(game, self->choice.mode),
                          rp_json_int(entry, "score"));
}

static bool is_own(const rp_table *table, rp_cell cell) {
    const leaderboard *self = table->source;
    return cell.y &&
           SDL_strcasecmp(rp_json_text(entry_in(self, cell.y), "name"), self->own_name.text) == 0;
}

static bool is_first(const rp_table *table, rp_cell cell) {
    return cell.y && rp_json_int(entry_in(table->source, cell.y), "place") == 1;
}

static rp_text kind_text(const void *source, rp_cell cell) {
    (void)source;
    return rp_text_of(cell.x ? "Ratings" : "Best results");
}

static void create(void *state, const rp_app_context *context) {
    leaderboard *self = state;
    *self = (leaderboard){&context->thumbnails, rp_text_of("%s", context->settings.server),
                          rp_settings_name(&context->settings, 0), context->args.board};
    self->kinds = (rp_table){kind_text, NULL, 1, 2, .selected.x = self->choice.ratings};
    self->table = (rp_table){cell_text,
                             self,
                             1,
                             COLUMNS,
                             .has_header = true,
                             .page_rows = PAGE_ROWS,
                             .limits = {rp_never_the_header, rp_first_column_only},
                             .selected.y = self->choice.row};
}

static void send_request(const leaderboard *self, rp_bus *bus) {
    const rp_game *game = game_of(self);
    rp_web_request request = {
        self->request_number,
        rp_path_of("/api/%s?limit=200", self->choice.ratings ? "ratings" : "leaderboard")};
    rp_web_request_add(&request, "game", game->name);
    rp_web_request_add(&request, "mode", game->modes.items[self->choice.mode].name);
    if (!self->choice.ratings)
        rp_web_request_add(&request, "version", rp_text_of("%u", game->version).text);
    if (self->choice.around_own) rp_web_request_add(&request, "around", self->own_name.text);
    RP_EMIT(bus, WEB_REQUEST, &request);
}

static void activate(const void *state, rp_app_context *context) {
    rp_add_web_api(rp_bus_add_manager(context->bus, RP_OWN_THREAD), &context->session);
    if (context->thumbnails.count) send_request(state, context->bus);
}

static rp_outcome ask(leaderboard *self, bool around_own) {
    self->choice.around_own = around_own;
    self->request_number++;
    self->answer = NULL;
    self->table.rows = self->table.selected.y = 1;
    return (rp_outcome){.effect = ASK};
}

/// Goes through each mode of each game.
static rp_outcome step_board(leaderboard *self, int step) {
    rp_board_choice *choice = &self->choice;
    choice->mode += step;
    if (choice->mode < 0 || choice->mode >= game_of(self)->modes.count) {
        choice->game = rp_cycle(choice->game, step, 0, self->games->count - 1);
        choice->mode = step > 0 ? 0 : game_of(self)->modes.count - 1;
    }
    return ask(self, false);
}

static rp_outcome show_kind(leaderboard *self, bool ratings) {
    self->kinds.selected.x = self->choice.ratings = ratings;
    return ask(self, false);
}

static void take_answer(leaderboard *self, const rp_web_answer *answer) {
    self->answer = answer->number == self->request_number ? answer : NULL;
    rp_table_resize(&self->table, self->answer ? 1 + (int)json_array_size(entries_of(self)) : 1);
    for (rp_cell cell = {0, 1}; self->choice.around_own && cell.y < self->table.rows; cell.y++) {
        if (is_own(&self->table, cell)) self->table.selected = cell;
    }
}

static rp_outcome update(void *state, const rp_event *event) {
    leaderboard *self = state;
    if (event->kind == RP_EVENT_WEB_ANSWER) {
        take_answer(self, event->data);
        return (rp_outcome){0};
    }
    const rp_ui_action *action = event->data;
    if (action->kind == RP_UI_BACK) return (rp_outcome){"back"};
    if (!self->games->count) return (rp_outcome){0};
    if (action->table == &self->kinds && action->kind == RP_UI_ACCEPT)
        return show_kind(self, action->cell.x);
    switch (action->kind) {
    case RP_UI_LEFT: return step_board(self, -1);
    case RP_UI_RIGHT: return step_board(self, 1);
    case SWITCH_KIND: return show_kind(self, !self->choice.ratings);
    case FIND_OWN: return ask(self, !self->choice.around_own);
    default: break;
    }
    if (!rp_table_update(&self->table, action)) return (rp_outcome){0};
    self->choice.row = self->table.selected.y;
    if (action->kind == FOLLOW) return (rp_outcome){"follow", CHOOSE_PLAYER};
    const bool opens = action->kind == RP_UI_ACCEPT || action->kind == RACE;
    if (!opens || !rp_is_match_id(rp_json_text(entry_in(self, self->choice.row), "match")))
        return (rp_outcome){0};
    self->purpose = action->kind == RACE ? RP_TO_RACE : RP_TO_WATCH;
    return (rp_outcome){"open", OPEN};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const leaderboard *self = state;
    rp_screen_args *args = &context->args;
    if (effect == ASK) {
        send_request(self, context->bus);
        return;
    }
    args->board = self->choice;
    args->came_from = "leaderboard";
    if (effect == CHOOSE_PLAYER) {
        args->followed = (rp_followed){
            "player", rp_text_of("%s", rp_json_text(entry_in(self, self->choice.row), "name"))};
        return;
    }
    args->purpose = self->purpose;
    args->source = rp_path_of("%s/matches/%s", self->answer->site.text,
                              rp_json_text(entry_in(self, self->choice.row), "match"));
}

static rp_error why_empty(const leaderboard *self) {
    if (!self->answer) return (rp_error){"Asking the server…"};
    if (!self->answer->json) return rp_as_sentence(&self->answer->problem);
    if (self->choice.ratings)
        return (rp_error){
            "Nobody has a rating here. People get one by playing online against each other."};
    return (rp_error){"Nobody is on this board yet. Play online, and be the first."};
}

static void render(const void *state, rp_canvas *canvas) {
    const leaderboard *self = state;
    rp_rect body = rp_draw_page(canvas, "Leaderboards", self->server.text,
                                self->choice.ratings ? shortcuts + MATCH_SHORTCUTS : shortcuts);
    if (!self->games->count) {
        rp_draw_placeholder(canvas, body, "No games are installed.");
        return;
    }
    const rp_game *game = game_of(self);
    const rp_text board = rp_game_text(game, game->name, game->modes.items[self->choice.mode].name);
    if (self->answer)
        canvas->title = rp_text_of("%s: %s (%d)", board.text, heading_text(self, VALUE).text,
                                   self->table.rows - 1);
    rp_rect tabs = rp_cut_top(&body, 31);
    rp_draw_stepper(canvas, rp_cut_right(&tabs, 340), board.text, RP_UI_LEFT, RP_UI_RIGHT);
    rp_draw_tabs(canvas, tabs, &self->kinds);
    rp_cut_top(&body, 8);
    if (self->table.rows == 1) {
        rp_draw_placeholder(canvas, body, why_empty(self).message);
        return;
    }
    rp_draw_list(canvas, body, &self->table,
                 RP_MERGE(rp_list_format, RP_STYLE(RP_COLUMN(DETAIL), .color = RP_COLOR_MUTED),
                          RP_STYLE(RP_WHERE(is_first), .color = RP_COLOR_GOLD),
                          RP_STYLE(RP_WHERE(is_own), .fill = RP_COLOR_RAISED),
                          RP_WIDTH(RP_ALL, 190), RP_WIDTH(RP_COLUMN(PLACE), 90),
                          RP_STRETCH(RP_COLUMN(PLAYER)), RP_RIGHT_TEXT(RP_COLUMN(VALUE)),
                          RP_RIGHT_TEXT(RP_COLUMN(DETAIL)), RP_GRID(0, 0)));
}

const rp_screen rp_leaderboard_screen = {
    sizeof(leaderboard),    RP_ON(WEB_ANSWER), .create = create, .activate = activate,
    .shortcuts = shortcuts, .update = update,  .output = output, .render = render,
};
