// Who plays, and by which options.
#include "core/descriptor.h"
#include "screens/option_items.h"
#include "screens/screen.h"
#include "ui/controls_card.h"

enum { START = 1, CODE, PEOPLE, BOTS, SEATS, NAME, SEAT_OPTION, GHOST };
enum { KEEP = 1, RENAME, REFUSE };
enum { PAGE_ROWS = 10 };

typedef struct options {
    const rp_settings *settings;
    const rp_game *game;
    bool online, room_is_listed;
    rp_range seats;
    rp_join join;
    rp_keymap keymaps[1 + RP_MAX_PEOPLE]; ///< By number.
    rp_menu menu;
    rp_menu_result pick;
    rp_error refusal;
    const rp_frame *still; ///< Of the first mode, and so NULL for another.
} options;

static void list_rules(options *self) {
    const rp_join *join = &self->join;
    const rp_rules *rules = &join->settings.rules;
    rp_menu *menu = &self->menu;
    if (!self->online && self->game->bot && self->seats.max > 1) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, BOTS, "Bots",
                          rp_text_of("%d", rules->seat_count - join->player_count));
    } else if (self->online && self->seats.max > self->seats.min) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, SEATS, "Seats",
                          join->any_size ? (rp_text){"Any"} : rp_text_of("%d", rules->seat_count));
    }
    rp_add_match_option_items(menu, self->game, rules);
    if (self->online && join->kind == RP_JOIN_CREATE) rp_add_privacy_items(menu, &join->settings);
}

static void list_people(options *self) {
    for (int person = 0; person < self->join.player_count; person++) {
        rp_text owner = rp_text_of("Player %d: ", person + 1);
        if (self->join.player_count == 1) owner.text[0] = '\0';
        if (person || self->online) {
            rp_menu_add(&self->menu,
                        (rp_menu_item){RP_ITEM_TEXT, NAME, person, rp_text_of("%sName", owner.text),
                                       rp_settings_name(self->settings, person)});
        }
        for (int i = 0; i < self->game->seat_options.count; i++) {
            const rp_option *option = &self->game->seat_options.items[i];
            if (!rp_option_applies(option, self->join.settings.rules.mode)) continue;
            rp_add_option_item(&self->menu, SEAT_OPTION, person * RP_MAX_SEAT_OPTIONS + i,
                               owner.text, option, self->join.players[person].options[i]);
        }
    }
}

static void list_items(options *self) {
    static const char *const starts[] = {[RP_JOIN_QUICK] = "Find a match",
                                         [RP_JOIN_CREATE] = "Create the room",
                                         [RP_JOIN_CODE] = "Join"};
    rp_menu *menu = &self->menu;
    bool by_code = self->online && self->join.kind == RP_JOIN_CODE;
    rp_menu_begin(menu, PAGE_ROWS);
    if (by_code && (!self->room_is_listed || self->join.settings.invite_only)) {
        rp_menu_add_value(menu, RP_ITEM_TEXT, CODE, "Room code", rp_text_of("%s", self->join.code));
    }
    rp_menu_add_value(menu, by_code && !self->join.code[0] ? RP_ITEM_FIXED : RP_ITEM_BUTTON, START,
                      self->online ? starts[self->join.kind] : "Start", (rp_text){""});
    if (self->seats.max > 1) {
        rp_menu_add_value(menu, RP_ITEM_CHOICE, PEOPLE, "People at this computer",
                          rp_text_of("%d", self->join.player_count));
    }
    if (!by_code) list_rules(self);
    list_people(self);
    if (!self->online) rp_menu_add_button(menu, GHOST, "Race the ghost of a replay…");
    rp_menu_end(menu);
}

static int fewest_seats(const options *self) {
    return (int)rp_max(self->seats.min, self->join.player_count);
}

static void create(void *state, const rp_app_context *context) {
    options *self = state;
    const rp_screen_args *args = &context->args;
    rp_rules *rules = &self->join.settings.rules;
    *self = (options){&context->settings, args->game, args->online, args->room_is_listed,
                      .join = args->join};
    self->seats = rp_mode_seats(args->game, RP_FIND_NAME(args->game->modes, rules->mode));
    if (RP_FIND_NAME(args->game->modes, rules->mode) == 0)
        self->still = rp_still_of(&context->thumbnails, args->game);
    if (args->room_is_listed) self->seats.max = rules->seat_count;
    if (args->online && self->join.kind == RP_JOIN_CODE && !args->room_is_listed) {
        self->seats.max = args->game->max_seats;
    } else if (args->online && self->join.any_size) {
        rules->seat_count = (int)rp_clamp(2, self->seats.min, self->seats.max);
        self->join.any_size = self->join.kind == RP_JOIN_QUICK;
    }
    for (int number = 0; number <= RP_MAX_PEOPLE; number++) {
        self->keymaps[number] = rp_settings_keymap(&context->settings, args->game, number);
    }
    list_items(self);
    self->menu.typing = self->menu.items[0].id == CODE && !self->join.code[0];
}

static void change_people(options *self, int step) {
    int *people = &self->join.player_count, *seats = &self->join.settings.rules.seat_count;
    int bots = self->online ? 0 : *seats - *people;
    *people = rp_cycle(*people, step, 1, (int)rp_min(self->seats.max, RP_MAX_PEOPLE));
    *seats =
        (int)rp_clamp(self->online ? *seats : *people + bots, fewest_seats(self), self->seats.max);
}

/// For a quick match, "any" comes before the lowest number of players.
static void change_seats(options *self, int step) {
    rp_join *join = &self->join;
    int *seats = &join->settings.rules.seat_count, fewest = fewest_seats(self);
    bool offers_any = self->online && join->kind == RP_JOIN_QUICK;
    int chosen = rp_cycle(offers_any && join->any_size ? fewest - 1 : *seats, step,
                          fewest - offers_any, self->seats.max);
    join->any_size = chosen < fewest;
    *seats = join->any_size ? (int)rp_clamp(2, fewest, self->seats.max) : chosen;
}

/// Returns false if what was typed is refused.
static bool change(options *self) {
    const rp_menu_result *pick = &self->pick;
    rp_join *join = &self->join;
    int person = pick->index / RP_MAX_SEAT_OPTIONS, seat_option = pick->index % RP_MAX_SEAT_OPTIONS;
    switch (pick->id) {
    case CODE:
        SDL_utf8strlcpy(join->code, pick->text.text, sizeof join->code);
        self->menu.table.selected.y += join->code[0] != 0;
        return true;
    case PEOPLE: change_people(self, pick->step); return true;
    case BOTS:
    case SEATS: change_seats(self, pick->step); return true;
    case SEAT_OPTION:
        return rp_change_option(pick, &self->game->seat_options.items[seat_option],
                                &join->players[person].options[seat_option], &self->refusal);
    default: return rp_change_room_setting(pick, self->game, &join->settings, &self->refusal);
    }
}

static rp_outcome update(void *state, const rp_event *event) {
    options *self = state;
    self->pick = rp_menu_update(&self->menu, rp_action_in(event));
    switch (self->pick.id) {
    case RP_PICK_BACK: return (rp_outcome){"back"};
    case START: return (rp_outcome){"start", KEEP};
    case GHOST: return (rp_outcome){"ghost", KEEP};
    case NAME: return (rp_outcome){.effect = RENAME};
    default: break;
    }
    bool changed = change(self);
    list_items(self);
    return (rp_outcome){.effect = changed ? 0 : REFUSE};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const options *self = state;
    rp_error error = self->refusal;
    if (effect == KEEP) {
        context->args.join = self->join;
        context->args.join.ready = self->join.kind == RP_JOIN_QUICK;
    } else if (effect == RENAME) {
        const rp_menu_result *pick = &self->pick;
        rp_settings_changed(
            context, rp_settings_set_name(&context->settings, pick->index, pick->text.text, &error),
            &error);
    } else {
        rp_display_notify(&context->display, &error, true);
    }
}

static void render(const void *state, rp_canvas *canvas) {
    const options *self = state;
    const rp_rules *rules = &self->join.settings.rules;
    bool knows_mode = self->join.kind != RP_JOIN_CODE || self->room_is_listed;
    rp_text subtitle = knows_mode ? rp_game_text(self->game, rules->game, rules->mode)
                                  : rp_text_of("%s", self->game->title);
    rp_rect body = rp_draw_page(canvas, "Options", subtitle.text, rp_menu_hints(&self->menu));
    int people = self->join.player_count;
    rp_rect side = rp_cut_right(&body, 350);
    const float picture_height =
        SDL_min(220, side.height - rp_controls_card_height(self->game) - 16);
    if (self->still) rp_draw_thumbnail(canvas, rp_cut_top(&side, picture_height), self->still);
    rp_cut_top(&side, self->still ? 16 : 0);
    rp_draw_controls_card(canvas, side, self->game, &self->keymaps[rp_keymap_number(0, people)],
                          people);
    rp_draw_menu(canvas, &self->menu, rp_cut_left(&body, 500));
}

const rp_screen rp_options_screen = {
    sizeof(options),  RP_ON(SETTINGS),  .create = create,
    .update = update, .output = output, .render = render,
};
