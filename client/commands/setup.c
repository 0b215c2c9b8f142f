#include "commands/setup.h"

#include "core/descriptor.h"
#include "format/number.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>

const rp_flag rp_setup_flags[] = {
    {"mode", "M", "one of the game's modes"},
    {"players", "N", "how many seats"},
    {"seed", "N", "a fixed seed in place of a random one"},
    {"option", "NAME=VALUE", "one of the game's match or seat options (repeatable)"},
    {0},
};

#define LIST_NAMES(error, list) \
    list_names(error, (const char *)(list).items, (list).count, sizeof *(list).items)

static void list_names(rp_error *error, const char *items, int count, size_t item_size) {
    for (int i = 0; i < count; i++) {
        const char *separator = error->message[strlen(error->message) - 1] == ':' ? "" : ",";
        rp_error_set(error, "%s%s %s", error->message, separator,
                     *(const char *const *)(items + i * item_size));
    }
}

static char *trimmed(char *text) {
    for (size_t end = strlen(text); end && text[end - 1] == ' '; end--) text[end - 1] = '\0';
    return text + strspn(text, " ");
}

static bool parse_option_value(const rp_option *option, char *text, int32_t *value,
                               rp_error *error) {
    rp_range range = rp_option_range(option);
    int64_t number = RP_FIND_NAME(option->choices, trimmed(text));
    if (number >= 0 || rp_parse_integer(text, range.min, range.max, &number)) {
        *value = (int32_t)number;
        return true;
    }
    if (!option->choices.count) {
        return rp_fail(error, "option %s needs a whole number from %d to %d, not \"%s\"",
                       option->name, range.min, range.max, text);
    }
    rp_error_set(error, "option %s cannot be \"%s\"; its choices:", option->name, text);
    LIST_NAMES(error, option->choices);
    return false;
}

static bool deal_seat_option(rp_chosen_setup *setup, int index, char *values, rp_error *error) {
    int count = 0;
    for (; values && count < RP_MAX_SEATS; count++) {
        if (!parse_option_value(&setup->game->seat_options.items[index], strsep(&values, ","),
                                &setup->seat_options[count][index], error)) {
            return false;
        }
    }
    for (int seat = count; seat < RP_MAX_SEATS; seat++) {
        setup->seat_options[seat][index] = setup->seat_options[seat - count][index];
    }
    return true;
}

static bool require_offered(const rp_option *option, const rp_rules *rules, rp_error *error) {
    if (rp_option_applies(option, rules->mode)) return true;
    rp_error_set(error, "%s %s has no option %s; it is for the modes:", rules->game, rules->mode,
                 option->name);
    LIST_NAMES(error, option->modes);
    return false;
}

static bool read_option(rp_chosen_setup *setup, const char *assignment, rp_error *error) {
    const rp_game *game = setup->game;
    char text[1024];
    rp_copy_text(text, sizeof text, assignment);
    char *value = text, *name = trimmed(strsep(&value, "="));
    if (!value) return rp_fail(error, "--option needs NAME=VALUE, not \"%s\"", assignment);
    int index = RP_FIND_NAME(game->match_options, name);
    if (index >= 0) {
        const rp_option *option = &game->match_options.items[index];
        return require_offered(option, &setup->rules, error) &&
               parse_option_value(option, value, &setup->rules.options[index], error);
    }
    index = RP_FIND_NAME(game->seat_options, name);
    if (index >= 0) {
        return require_offered(&game->seat_options.items[index], &setup->rules, error) &&
               deal_seat_option(setup, index, value, error);
    }
    bool has_options = game->match_options.count + game->seat_options.count > 0;
    rp_error_set(error, "%s has no option %s%s", game->name, name, has_options ? "; it has:" : "");
    LIST_NAMES(error, game->match_options);
    LIST_NAMES(error, game->seat_options);
    return false;
}

static bool read_seed(const char *text, uint64_t *seed, rp_error *error) {
    if (!text) {
        randombytes_buf(seed, sizeof *seed);
        return true;
    }
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return (end != text && !*end && !errno && !strchr(text, '-')) ||
           rp_fail(error, "--seed needs a whole number from 0 to 2^64 - 1, not \"%s\"", text);
}

static bool read_flags(const rp_arguments *arguments, int usual_seats, rp_chosen_setup *setup,
                       rp_error *error) {
    const rp_game *game = setup->game;
    const char *mode_name = rp_flag_text(arguments, "mode");
    int mode = mode_name ? RP_FIND_NAME(game->modes, mode_name) : 0;
    if (mode < 0) {
        rp_error_set(error, "%s has no mode %s; it has:", game->name, mode_name);
        LIST_NAMES(error, game->modes);
        return false;
    }
    setup->rules = rp_rules_preset(game, mode);
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        rp_options_preset(game->seat_options.items, game->seat_options.count,
                          setup->seat_options[seat]);
    }
    const char *option;
    for (int i = 0; (option = rp_flag_nth(arguments, "option", i)); i++) {
        if (!read_option(setup, option, error)) return false;
    }
    rp_range range = rp_mode_seats(game, mode);
    int64_t seats = rp_clamp(usual_seats, range.min, range.max);
    if (!rp_flag_integer(arguments, "players", 1, RP_MAX_SEATS, &seats, error)) return false;
    setup->rules.seat_count = (int)seats;
    setup->seat_count_chosen = rp_flag_text(arguments, "players");
    setup->seed_chosen = rp_flag_text(arguments, "seed");
    return read_seed(rp_flag_text(arguments, "seed"), &setup->rules.seed, error) &&
           rp_rules_validate(&setup->rules, game, error);
}

const rp_module *rp_read_game(rp_invocation *call) {
    rp_error *error = &call->error;
    const rp_module *module =
        rp_library_find(&call->library, call->arguments.operands[0], 0, error);
    if (!module) rp_error_set(error, "%s; --games DIR adds a folder of games", error->message);
    return module;
}

int rp_read_setup(rp_invocation *call, int usual_seats, rp_chosen_setup *setup) {
    const rp_module *module = rp_read_game(call);
    if (!module) return RP_EXIT_FAILURE;
    *setup = (rp_chosen_setup){.game = module->game};
    return read_flags(&call->arguments, usual_seats, setup, &call->error) ? RP_EXIT_SUCCESS
                                                                          : RP_EXIT_USAGE;
}

rp_player rp_setup_player(const rp_chosen_setup *setup, int seat, const char *name, bool bot) {
    rp_player player = rp_player_preset(setup->game, name, bot);
    memcpy(player.options, setup->seat_options[seat], sizeof player.options);
    return player;
}

const rp_flag rp_name_flags[] = {{"name", "NAME", "your name, in place of the one in the settings"},
                                 {0}};

const rp_flag rp_server_flags[] = {
    {"server", "HOST:PORT", "the server; the port is 7470 if left out"},
    {"ticket", "JWT", "play as whom a studio's ticket names; bots take one each (repeatable)"},
    {"accept-new-key", NULL, "trust the server although its key has changed"},
    {0},
};

const rp_flag rp_room_flags[] = {
    {"invite-only", NULL, "make a room that is listed, but whose seats take its code"},
    {"private", NULL, "make a room whose matches are in no list"},
    {"delay", "SECONDS", "make a room whose spectators are kept this far behind"},
    {"join", "CODE", "join the room with this code"},
    {0},
};

bool rp_read_join(const rp_arguments *arguments, const rp_chosen_setup *setup, rp_join *join,
                  rp_error *error) {
    int64_t delay = 0;
    if (!rp_flag_integer(arguments, "delay", 0, RP_MAX_DELAY_SECONDS, &delay, error)) return false;
    const rp_room_settings settings = {.rules = setup->rules,
                                       .seed_chosen = setup->seed_chosen,
                                       .invite_only = rp_flag_text(arguments, "invite-only"),
                                       .is_private = rp_flag_text(arguments, "private"),
                                       .delay_seconds = (int)delay};
    bool makes_room = settings.seed_chosen || settings.invite_only || settings.is_private || delay;
    *join = (rp_join){.kind = makes_room ? RP_JOIN_CREATE : RP_JOIN_QUICK,
                      .settings = settings,
                      .any_size = !setup->seat_count_chosen,
                      .ready = true};
    const char *code = rp_flag_text(arguments, "join");
    if (!code) return true;
    join->kind = RP_JOIN_CODE;
    rp_copy_text(join->code, sizeof join->code, code);
    return !makes_room ||
           rp_fail(error, "--join takes a room as it is, without --seed or the other room options");
}
