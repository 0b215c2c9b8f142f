// The replay menu, over this computer's files and the server's archive.
#include "managers/recorder.h"
#include "managers/web_api.h"
#include "screens/screen.h"

enum { SWITCH_PLACE = RP_UI_OWN, NEXT_GAME, REVERSE, RACE, CONTINUE, UNLIST };
enum { ASK = 1, OPEN, CHOOSE_TO_UNLIST };
enum { PAGE_ROWS = 11 };

static const rp_shortcut shortcuts[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Open"},
                                        {RACE, SDLK_g, "x", "Ghost"},
                                        {CONTINUE, SDLK_c, "start", "Continue"},
                                        {RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Sort"},
                                        {REVERSE, SDLK_r, "y", "Reverse"},
                                        {NEXT_GAME, SDLK_f, "rightstick", "Game"},
                                        {SWITCH_PLACE, SDLK_TAB, "back", "Source"},
                                        {UNLIST, SDLK_u, "leftstick", "Unlist"},
                                        RP_BACK_SHORTCUT,
                                        {0}};

typedef struct replays {
    const rp_library *library;
    const rp_thumbnails *games;
    bool picks_ghost;
    rp_replay_query query;
    const rp_replay_list *listing; ///< NULL until the query is answered.
    rp_table places, table;        ///< The selected column is the one that it is sorted by.
    rp_purpose purpose;
} replays;

static const rp_replay_entry *entry_in(const replays *self, int row) {
    return &self->listing->entries[row - 1];
}

static rp_text status_text(const replays *self, const rp_replay_entry *entry,
                           const rp_module *module) {
    if (entry->state == RP_ENTRY_DAMAGED) return (rp_text){"Damaged"};
    if (!module) return (rp_text){"Not installed"};
    if (entry->can_continue) return (rp_text){"Unfinished"};
    if (entry->status == RP_STATUS_LIVE && !self->query.on_server) return (rp_text){"Truncated"};
    return rp_title_text(rp_status_name(entry->status));
}

static rp_text heading_text(const rp_replay_query *query, rp_sort_key key) {
    static const char *const titles[] = {"Date", "Game", "Players", "Score", "Length", "Status"};
    return rp_text_of("%s%s", titles[key], key != query->key ? "" : query->ascending ? " ▴" : " ▾");
}

static rp_text cell_text(const void *source, rp_cell cell) {
    const replays *self = source;
    if (cell.y == 0) return heading_text(&self->query, cell.x);
    const rp_replay_entry *entry = entry_in(self, cell.y);
    const rp_module *module =
        rp_library_find(self->library, entry->game, entry->version, &(rp_error){""});
    if (cell.x == RP_SORT_PLAYERS)
        return rp_text_of("%s", entry->game[0] ? entry->players : entry->name);
    if (entry->state == RP_ENTRY_UNREAD) return (rp_text){""};
    switch (cell.x) {
    case RP_SORT_DATE: return rp_date_text(entry->started_at);
    case RP_SORT_GAME: return rp_game_text(module ? module->game : NULL, entry->game, entry->mode);
    case RP_SORT_SCORE:
        return entry->state == RP_ENTRY_KNOWN ? rp_text_of("%d", entry->score) : (rp_text){""};
    case RP_SORT_LENGTH:
        return entry->game[0] ? rp_duration_text(entry->ticks, entry->tick_rate) : (rp_text){""};
    default: return status_text(self, entry, module);
    }
}

static rp_text place_text(const void *source, rp_cell cell) {
    (void)source;
    return rp_text_of(cell.x ? "Server" : "This computer");
}

static bool is_sortable(const rp_table *table, rp_cell cell) {
    return !((const replays *)table->source)->query.on_server || rp_server_sorts_by(cell.x);
}

static void create(void *state, const rp_app_context *context) {
    replays *self = state;
    const rp_screen_args *args = &context->args;
    *self = (replays){context->library, &context->thumbnails, args->browsing.picks_ghost,
                      args->browsing.query};
    self->places = (rp_table){place_text, NULL, 1, 2, .selected.x = self->query.on_server};
    self->table = (rp_table){cell_text,
                             self,
                             1,
                             RP_SORT_KEY_COUNT,
                             .has_header = true,
                             .page_rows = PAGE_ROWS,
                             .limits = {rp_never_the_header, is_sortable},
                             .selected = {self->query.key, args->browsing.row}};
}

static void activate(const void *state, rp_app_context *context) {
    rp_manager *catalog = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_local_catalog(catalog, context->library);
    rp_add_server_catalog(catalog);
    rp_add_web_api(catalog, &context->session);
    RP_EMIT(context->bus, QUERY, &((const replays *)state)->query);
}

/// The visible rows stay until the answer comes.
static rp_outcome ask(replays *self) {
    self->query.number++;
    self->table.selected = (rp_cell){self->query.key, 1};
    return (rp_outcome){.effect = ASK};
}

static rp_outcome sort_by(replays *self, rp_sort_key key) {
    bool is_text = key == RP_SORT_GAME || key == RP_SORT_PLAYERS || key == RP_SORT_STATUS;
    self->query.ascending = key == self->query.key ? !self->query.ascending : is_text;
    self->query.key = key;
    return ask(self);
}

static void forget_listing(replays *self) {
    self->listing = NULL;
    self->table.rows = 1;
}

static rp_outcome go_to_place(replays *self, bool on_server) {
    self->places.selected.x = self->query.on_server = on_server;
    if (on_server && !rp_server_sorts_by(self->query.key)) {
        self->query.key = RP_SORT_DATE;
        self->query.ascending = false;
    }
    forget_listing(self);
    return ask(self);
}

static rp_outcome show_next_game(replays *self) {
    int next = 0;
    for (int i = 0; i < self->games->count; i++) {
        if (strcmp(self->games->items[i].game->name, self->query.game) == 0) next = i + 1;
    }
    rp_copy_text(self->query.game, sizeof self->query.game,
                 next < self->games->count ? self->games->items[next].game->name : "");
    return ask(self);
}

static rp_outcome open_selected(replays *self, rp_purpose purpose) {
    if (purpose == RP_TO_CONTINUE && !entry_in(self, self->table.selected.y)->can_continue) {
        return (rp_outcome){0};
    }
    self->purpose = purpose;
    return (rp_outcome){"open", OPEN};
}

/// Empty for an offline match. The recorder ends the name of an online match's file with its id.
static rp_text match_id_of(const replays *self) {
    const char *name = entry_in(self, self->table.selected.y)->name,
               *last_part = strrchr(name, '_');
    if (last_part) name = last_part + 1;
    rp_text id = rp_text_of("%.*s", (int)strcspn(name, "."), name);
    return rp_is_match_id(id.text) ? id : (rp_text){""};
}

static rp_outcome take_table_action(replays *self, const rp_ui_action *action) {
    rp_table *table = &self->table;
    if (action->table == table && action->cell.y == 0) {
        bool sorts = action->kind == RP_UI_ACCEPT && is_sortable(table, action->cell);
        return sorts ? sort_by(self, action->cell.x) : (rp_outcome){0};
    }
    if (!rp_table_update(table, action)) return (rp_outcome){0};
    if (action->table) table->selected.x = self->query.key;
    if (table->selected.x != (int)self->query.key) return sort_by(self, table->selected.x);
    switch (action->kind) {
    case RP_UI_ACCEPT: return open_selected(self, self->picks_ghost ? RP_TO_RACE : RP_TO_WATCH);
    case RACE: return open_selected(self, RP_TO_RACE);
    case UNLIST: return (rp_outcome){match_id_of(self).text[0] ? "unlist" : NULL, CHOOSE_TO_UNLIST};
    case CONTINUE: return open_selected(self, RP_TO_CONTINUE);
    default: break;
    }
    bool nears_end = self->listing->has_more && table->selected.y + 2 * PAGE_ROWS >= table->rows;
    return (rp_outcome){.effect = nears_end ? ASK : 0};
}

static rp_outcome update(void *state, const rp_event *event) {
    replays *self = state;
    if (event->kind == RP_EVENT_LISTING) {
        self->listing = event->data;
        rp_table_resize(&self->table, 1 + self->listing->count);
        if (self->listing->query_number != self->query.number) forget_listing(self);
        return (rp_outcome){0};
    }
    const rp_ui_action *action = event->data;
    if (action->table == &self->places && action->kind == RP_UI_ACCEPT) {
        return go_to_place(self, action->cell.x);
    }
    switch (action->kind) {
    case RP_UI_BACK: return (rp_outcome){"back"};
    case SWITCH_PLACE: return go_to_place(self, !self->query.on_server);
    case NEXT_GAME: return show_next_game(self);
    case REVERSE: return sort_by(self, self->query.key);
    default: return take_table_action(self, action);
    }
}

static void output(const void *state, int effect, rp_app_context *context) {
    const replays *self = state;
    rp_screen_args *args = &context->args;
    if (effect == ASK) {
        RP_EMIT(context->bus, QUERY, &self->query);
        return;
    }
    args->came_from = "replays";
    args->browsing = (rp_browsing){self->query, self->table.selected.y, self->picks_ghost};
    if (effect == CHOOSE_TO_UNLIST) {
        rp_copy_text(args->match_to_unlist, sizeof args->match_to_unlist, match_id_of(self).text);
        if (args->match_to_unlist[0]) return;
        rp_display_notify(&context->display, &(rp_error){"that match is only on this computer"},
                          true);
        return;
    }
    const rp_replay_entry *entry = entry_in(self, self->table.selected.y);
    rp_path folder = {""};
    rp_replays_folder(&folder, &(rp_error){""}); // It has just been listed.
    args->source = self->query.on_server
                       ? rp_path_of("%s/matches/%s", self->listing->site.text, entry->name)
                       : rp_path_of("%s/%s", folder.text, entry->name);
    bool is_live =
        self->query.on_server && entry->status == RP_STATUS_LIVE && self->purpose == RP_TO_WATCH;
    args->match_id = rp_text_of("%s", is_live ? entry->name : "");
    args->replay.size = 0;
    args->purpose = self->purpose;
}

static rp_text summary_text(const replays *self) {
    const rp_module *only = rp_library_find(self->library, self->query.game, 0, &(rp_error){""});
    const rp_replay_list *listing = self->listing;
    const char *games = only ? only->game->title : "All games";
    if (!listing) return rp_text_of("%s", games);
    return rp_text_of("%s  ·  %d%s %s", games, listing->count, listing->has_more ? "+" : "",
                      listing->count == 1 ? "replay" : "replays");
}

static void render(const void *state, rp_canvas *canvas) {
    const replays *self = state;
    rp_rect body =
        rp_draw_page(canvas, self->picks_ghost ? "Choose a ghost" : "Replays", "", shortcuts);
    rp_text summary = summary_text(self);
    if (self->listing)
        canvas->title = rp_text_of("%s (%d)", canvas->title.text, self->listing->count);
    rp_rect tabs = rp_cut_top(&body, 31);
    rp_draw_tabs(canvas, tabs, &self->places);
    rp_draw_label(canvas, tabs, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_RIGHT},
                  summary.text);
    rp_cut_top(&body, 8);
    if (!self->listing) {
        rp_draw_placeholder(canvas, body, self->query.on_server ? "Asking the server…" : "");
    } else if (!self->listing->count) {
        const rp_error *problem = &self->listing->problem;
        rp_draw_placeholder(canvas, body,
                            problem->message[0]
                                ? rp_as_sentence(problem).message
                                : "Nothing here yet. Every match that is played is kept.");
    } else {
        const rp_table_format *format = RP_MERGE(
            rp_list_format, RP_WIDTH(RP_COLUMN(RP_SORT_DATE), 164),
            RP_WIDTH(RP_COLUMN(RP_SORT_GAME), 216), RP_WIDTH(RP_COLUMN(RP_SORT_SCORE), 84),
            RP_WIDTH(RP_COLUMN(RP_SORT_LENGTH), 92), RP_WIDTH(RP_COLUMN(RP_SORT_STATUS), 130),
            RP_STRETCH(RP_COLUMN(RP_SORT_PLAYERS)), RP_RIGHT_TEXT(RP_COLUMN(RP_SORT_SCORE)),
            RP_RIGHT_TEXT(RP_COLUMN(RP_SORT_LENGTH)), RP_INDENT(RP_COLUMN(RP_SORT_STATUS), 8),
            RP_GRID(0, 0));
        rp_draw_list(canvas, body, &self->table, format);
    }
}

const rp_screen rp_replays_screen = {
    sizeof(replays),        RP_ON(LISTING),   .create = create, .activate = activate,
    .shortcuts = shortcuts, .update = update, .output = output, .render = render,
};
