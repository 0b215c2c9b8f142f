#include "managers/held_seat.h"
#include "managers/recorder.h"
#include "screens/screen.h"

enum { RETURN = 1, CONTINUE, PLAY, ONLINE, LIVE, REPLAYS, SETTINGS, QUIT };
enum { GO = 1 };
enum { MAX_UNFINISHED = 3, MAX_THUMBNAILS = 3 };

static const char *const results[] = {
    [RETURN] = "return", [CONTINUE] = "continue", [PLAY] = "play",         [ONLINE] = "online",
    [LIVE] = "live",     [REPLAYS] = "replays",   [SETTINGS] = "settings", [QUIT] = "quit"};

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

/// A repeat sign, as in sheet music, and the name.
static void draw_logo(rp_canvas *canvas, rp_rect area) {
    rp_rect sign = rp_centered(rp_cut_left(&area, 36), 36, 48);
    rp_draw_circle(canvas->scene, sign.x + 5, sign.y + 15, 4.5F, RP_COLOR_ACCENT);
    rp_draw_circle(canvas->scene, sign.x + 5, sign.y + 33, 4.5F, RP_COLOR_ACCENT);
    rp_draw_rect(canvas->scene, sign.x + 17, sign.y, 3, sign.height, RP_COLOR_ACCENT);
    rp_draw_rect(canvas->scene, sign.x + 26, sign.y, 10, sign.height, RP_COLOR_ACCENT);
    rp_cut_left(&area, 16);
    rp_draw_label(canvas, area, (rp_pen){54, RP_COLOR_TEXT}, "Reprise");
}

static void draw_thumbnails(rp_canvas *canvas, rp_rect area, const rp_thumbnails *thumbnails) {
    const float gap = 16, half = (area.width - gap) / 2, tall = area.width * 0.625F;
    const int count = (int)rp_min(thumbnails->count, MAX_THUMBNAILS);
    area = rp_centered(area, area.width, tall + (count > 1 ? gap + half * 0.625F : 0));
    const rp_rect places[MAX_THUMBNAILS] = {
        {area.x, area.y, area.width, tall},
        {area.x, area.y + tall + gap, half, half * 0.625F},
        {area.x + half + gap, area.y + tall + gap, half, half * 0.625F}};
    for (int i = 0; i < count; i++) rp_draw_thumbnail(canvas, places[i], &thumbnails->items[i]);
}

static void render(const void *state, rp_canvas *canvas) {
    const main_menu *self = state;
    rp_rect page = rp_inset(rp_page_area(canvas), 0, 40), footer = rp_hints_area(canvas);
    page.y -= 10;
    draw_thumbnails(canvas, rp_cut_right(&page, 500), self->thumbnails);
    rp_rect column = rp_centered(rp_cut_left(&page, 320), 320, 108 + 43.0F * self->menu.table.rows);
    draw_logo(canvas, rp_cut_top(&column, 64));
    rp_draw_label(canvas, rp_cut_top(&column, 24), (rp_pen){RP_FONT_LIST, RP_COLOR_MUTED},
                  "Play it, watch it, play it again.");
    rp_cut_top(&column, 24);
    rp_draw_menu(canvas, &self->menu, column);
    rp_draw_hints(canvas, footer, hints);
    rp_draw_label(canvas, footer, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_RIGHT},
                  rp_text_of("Playing as %s", self->name.text).text);
}

const rp_screen rp_main_menu_screen = {
    sizeof(main_menu), .create = create, .activate = activate, .input = rp_standard_input,
    .update = update,  .output = output, .render = render,
};
