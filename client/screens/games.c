// Choosing a game and its mode.
#include "core/descriptor.h"
#include "screens/screen.h"

enum { GAME = 1 };
enum { CHOOSE = 1, PREVIEW };
enum { PAGE_ROWS = 9 };

static const rp_shortcut hints[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Select"},
                                    {RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Mode"},
                                    RP_BACK_SHORTCUT,
                                    {0}};

typedef struct games {
    const rp_thumbnails *thumbnails;
    bool online;
    bool picks_mode; ///< A room that is joined by its code has one already.
    int modes[RP_MAX_THUMBNAILS];
    rp_menu menu;
    const rp_frame *frame; ///< The latest of a preview.
} games;

static void list_items(games *self) {
    rp_menu_begin(&self->menu, PAGE_ROWS);
    for (int i = 0; i < self->thumbnails->count; i++) {
        const rp_game *game = self->thumbnails->items[i].game;
        bool has_choice = self->picks_mode && game->modes.count > 1;
        rp_menu_add(
            &self->menu,
            (rp_menu_item){
                has_choice ? RP_ITEM_CHOICE : RP_ITEM_BUTTON, GAME, i,
                rp_text_of("%s", game->title),
                rp_text_of("%s", has_choice ? game->modes.items[self->modes[i]].title : "")});
    }
    rp_menu_end(&self->menu);
}

static void create(void *state, const rp_app_context *context) {
    games *self = state;
    const rp_screen_args *args = &context->args;
    self->thumbnails = &context->thumbnails;
    self->online = args->online;
    self->picks_mode = args->join.kind != RP_JOIN_CODE;
    for (int i = 0; i < context->thumbnails.count; i++) {
        if (context->thumbnails.items[i].game != args->game) continue;
        self->menu.table.selected.y = i;
        self->modes[i] = RP_FIND_NAME(args->game->modes, args->join.settings.rules.mode);
    }
    list_items(self);
}

/// Its game is NULL if none is installed.
static rp_preview selection_of(const games *self) {
    const rp_menu_item *item = rp_menu_selected(&self->menu);
    if (!item) return (rp_preview){0};
    return (rp_preview){self->thumbnails->items[item->index].game, self->modes[item->index]};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const rp_preview selection = selection_of(state);
    if (effect == CHOOSE)
        rp_screen_args_choose_game(&context->args, selection.game, selection.mode);
    if (effect == PREVIEW && selection.game) RP_EMIT(context->bus, PREVIEW, &selection);
}

static void activate(const void *state, rp_app_context *context) {
    rp_add_previewer(context->bus);
    output(state, PREVIEW, context);
}

static rp_outcome update(void *state, const rp_event *event) {
    games *self = state;
    if (event->kind == RP_EVENT_FRAME) self->frame = event->data;
    const rp_game *before = selection_of(self).game;
    rp_menu_result pick = rp_menu_update(&self->menu, rp_action_in(event));
    if (pick.id == RP_PICK_BACK) return (rp_outcome){"back"};
    if (pick.accepted) return (rp_outcome){"chosen", CHOOSE};
    if (pick.id == GAME) {
        int last_mode = self->thumbnails->items[pick.index].game->modes.count - 1;
        self->modes[pick.index] = rp_cycle(self->modes[pick.index], pick.step, 0, last_mode);
        list_items(self);
    }
    return (rp_outcome){.effect =
                            pick.id == GAME || selection_of(self).game != before ? PREVIEW : 0};
}

static void draw_details(rp_canvas *canvas, rp_rect area, const rp_thumbnail *thumbnail, int mode,
                         const rp_frame *preview) {
    const bool is_its = preview && preview->snapshot.match.game == thumbnail->game;
    rp_draw_thumbnail(canvas, rp_cut_top(&area, area.width * 0.625F),
                      is_its ? preview : thumbnail->frame);
    rp_cut_top(&area, 18);
    rp_cut_top(&area, rp_draw_paragraph(canvas, area, (rp_pen){RP_FONT_LIST + 1, RP_COLOR_TEXT},
                                        thumbnail->game->summary));
    rp_range seats = rp_mode_seats(thumbnail->game, mode);
    rp_text players = seats.max == 1 ? (rp_text){"1 player"}
                      : seats.min == seats.max
                          ? rp_text_of("%d players", seats.max)
                          : rp_text_of("%d to %d players", seats.min, seats.max);
    rp_rect facts = rp_cut_top(&area, 44);
    const rp_style style = {RP_COLOR_MUTED, RP_COLOR_PANEL, RP_FONT_SMALL};
    rp_draw_chip(canvas, &facts, players.text, style);
    if (thumbnail->game->drop_in) rp_draw_chip(canvas, &facts, "Join at any time", style);
}

static void render(const void *state, rp_canvas *canvas) {
    const games *self = state;
    const char *subtitle = !self->picks_mode ? "Which game is the code for?"
                           : self->online    ? "Online"
                                             : "";
    rp_rect body = rp_draw_page(canvas, "Games", subtitle, hints);
    const rp_menu_item *item = rp_menu_selected(&self->menu);
    if (!item) {
        rp_draw_placeholder(canvas, body,
                            "No games are installed. Start Reprise with --games FOLDER.");
        return;
    }
    draw_details(canvas, rp_cut_right(&body, 470), &self->thumbnails->items[item->index],
                 self->modes[item->index], self->frame);
    rp_draw_menu(canvas, &self->menu, rp_cut_left(&body, 380));
}

const rp_screen rp_games_screen = {
    sizeof(games),    RP_ON(FRAME),     .activate = activate, .create = create,
    .update = update, .output = output, .render = render,
};
