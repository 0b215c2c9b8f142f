#include "managers/held_seat.h"
#include "managers/recorder.h"
#include "screens/screen.h"
#include "sys/bundle.h"
#include "ui/staff.h"

enum { RETURN = 1, CONTINUE, PLAY, ONLINE, LIVE, REPLAYS, LEADERBOARDS, SETTINGS, QUIT };
enum { GO = 1 };
enum { MAX_UNFINISHED = 3, MAX_THUMBNAILS = 3 };

static const char *const results[] = {
    [RETURN] = "return",     [CONTINUE] = "continue", [PLAY] = "play",
    [ONLINE] = "online",     [LIVE] = "live",         [REPLAYS] = "replays",
    [SETTINGS] = "settings", [QUIT] = "quit",         [LEADERBOARDS] = "leaderboard"};

static const rp_shortcut hints[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Select"}, {0}};

typedef struct main_menu {
    const rp_thumbnails *thumbnails;
    rp_text name;
    rp_path unfinished[MAX_UNFINISHED];
    rp_held_seat seat;
    rp_menu menu;
} main_menu;

static void create(void *state, const rp_app_context *context) {
    main_menu *self = state;
    rp_menu *menu = &self->menu;
    self->thumbnails = &context->thumbnails;
    self->name = rp_settings_name(&context->settings, 0);
    rp_menu_begin(menu, 0);
    if (rp_held_seat_find(context->library, &self->seat)) {
        rp_menu_add_button(menu, RETURN,
                           rp_text_of("Rejoin %s online", self->seat.game->title).text);
    }
    for (int i = 0, found = menu->table.rows;
         i < context->thumbnails.count && found < MAX_UNFINISHED; i++) {
        const rp_game *game = context->thumbnails.items[i].game;
        if (!rp_find_unfinished(game->name, &self->unfinished[found])) continue;
        rp_menu_add(menu, (rp_menu_item){RP_ITEM_BUTTON, CONTINUE, found++,
                                         rp_text_of("Continue %s", game->title)});
    }
    rp_menu_add_button(menu, PLAY, "Play");
    rp_menu_add_button(menu, ONLINE, "Play online");
    rp_menu_add_button(menu, LIVE, "Watch live");
    rp_menu_add_button(menu, REPLAYS, "Replays");
    rp_menu_add_button(menu, LEADERBOARDS, "Leaderboards");
    rp_menu_add_button(menu, SETTINGS, "Settings");
    rp_menu_add_button(menu, QUIT, "Quit");
    for (int row = menu->table.rows; row-- > 0;) {
        if (menu->items[row].id == context->main_menu_choice) menu->table.selected.y = row;
    }
    rp_menu_end(menu);
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_screen_args_clear(&context->args);
}

static rp_outcome update(void *state, const rp_event *event) {
    rp_menu_result pick = rp_menu_update(&((main_menu *)state)->menu, rp_action_in(event));
    return pick.accepted ? (rp_outcome){results[pick.id], GO} : (rp_outcome){0};
}

/// The seat's server and names hold for this run, as if they had been on the command line.
static void ask_for_held_seat(const rp_held_seat *seat, rp_app_context *context) {
    rp_screen_args *args = &context->args;
    rp_held_seat_forget();
    memcpy(context->settings.server, seat->server, sizeof seat->server);
    memcpy(context->settings.names, seat->names, seat->people * sizeof *seat->names);
    rp_screen_args_choose_game(args, seat->game, 0);
    args->online = true;
    args->join.kind = RP_JOIN_CODE;
    args->join.player_count = seat->people;
    memcpy(args->join.code, seat->code, sizeof seat->code);
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    const main_menu *self = state;
    const rp_menu_item *item = rp_menu_selected(&self->menu);
    context->main_menu_choice = item->id;
    if (item->id == RETURN) ask_for_held_seat(&self->seat, context);
    if (item->id != CONTINUE) return;
    context->args.purpose = RP_TO_CONTINUE;
    context->args.source = self->unfinished[item->index];
    context->args.came_from = "main_menu";
}

static void draw_masthead(rp_canvas *canvas, rp_rect area) {
    const char *title = rp_this_bundle.title;
    rp_pen pen = {56, RP_COLOR_TEXT, .heading = true};
    pen.size *= SDL_min(1, 0.7F * area.width / rp_pen_width(canvas, pen, title));
    rp_begin_entrance(canvas, 0);
    rp_draw_label(canvas, rp_cut_left(&area, rp_pen_width(canvas, pen, title)), pen, title);
    rp_end_group(canvas->scene);
    rp_cut_left(&area, 32);
    rp_draw_staff(canvas, rp_centered(area, area.width, 44), title);
}

/// The first is large, and the others are beside it.
static void draw_thumbnails(rp_canvas *canvas, rp_rect area, const rp_thumbnails *thumbnails) {
    const int count = (int)rp_min(thumbnails->count, MAX_THUMBNAILS);
    const float gap = 12;
    rp_rect side = rp_cut_right(&area, count > 1 ? 0.42F * area.width : 0);
    rp_cut_left(&side, gap);
    const float height = count > 2 ? (side.height - gap) / 2 : side.height;
    const rp_rect places[MAX_THUMBNAILS] = {area, rp_cut_top(&side, height),
                                            rp_cut_bottom(&side, height)};
    for (int i = 0; i < count; i++) {
        rp_rect picture = places[i];
        rp_begin_entrance(canvas, 3 * i + 2);
        rp_draw_heading(canvas, rp_inset(rp_cut_bottom(&picture, 30), 4, 0),
                        (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED}, thumbnails->items[i].game->title);
        rp_draw_thumbnail(canvas, picture, thumbnails->items[i].frame);
        rp_end_group(canvas->scene);
    }
}

static void render(const void *state, rp_canvas *canvas) {
    const main_menu *self = state;
    const float menu_height = rp_menu_height(&self->menu),
                footer_height = rp_hints_area(canvas).height;
    const float height = SDL_max(menu_height, 380),
                masthead_height = SDL_min(130, RP_CANVAS_HEIGHT - footer_height - height);
    rp_rect page = rp_page_area(canvas), footer = rp_hints_area(canvas);
    page.height -= footer_height;
    page = rp_centered(page, page.width, masthead_height + height);
    rp_draw_backdrop(canvas);
    draw_masthead(canvas, rp_cut_top(&page, masthead_height));
    draw_thumbnails(canvas, rp_cut_right(&page, 560), self->thumbnails);
    rp_rect column = rp_cut_left(&page, 290);
    rp_cut_top(&column, rp_draw_menu(canvas, &self->menu, column) + 14);
    if (column.height > 0 && !rp_this_bundle.is_one_game) {
        rp_draw_label(canvas, rp_inset(rp_cut_top(&column, 24), 16, 0),
                      (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED}, "Play it, watch it, play it again.");
    }
    rp_draw_hints(canvas, footer, hints);
    rp_draw_label(canvas, footer, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_RIGHT},
                  rp_text_of("Playing as %s", self->name.text).text);
}

const rp_screen rp_main_menu_screen = {
    sizeof(main_menu), .create = create, .activate = activate,
    .update = update,  .output = output, .render = render,
};
