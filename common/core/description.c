#include "core/description.h"

#include "core/descriptor.h"

static void open_named(rp_json *json, const char *name, const char *title) {
    rp_json_open(json, NULL, '{');
    rp_json_string(json, "name", name);
    rp_json_string(json, "title", title);
}

static void describe_modes(rp_json *json, const rp_game *game) {
    rp_json_open(json, "modes", '[');
    for (int i = 0; i < game->modes.count; i++) {
        const rp_mode *mode = &game->modes.items[i];
        int column = mode->ranked_by ? RP_FIND_NAME(game->columns, mode->ranked_by) : -1;
        open_named(json, mode->name, mode->title);
        rp_json_string(json, "ranked_by", column < 0 ? NULL : game->columns.items[column].name);
        if (mode->next) rp_json_string(json, "next", mode->next);
        rp_json_bool(json, "lowest_wins", mode->lowest_wins);
        rp_json_number(json, "min_seats", rp_mode_seats(game, i).min);
        rp_json_number(json, "max_seats", rp_mode_seats(game, i).max);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void describe_options(rp_json *json, const rp_game *game, const char *key,
                             const rp_option *options, int count) {
    rp_json_open(json, key, '[');
    for (const rp_option *option = options; count--; option++) {
        open_named(json, option->name, option->title);
        rp_json_number(json, "preset", option->preset);
        rp_json_number(json, "min", rp_option_range(option).min);
        rp_json_number(json, "max", rp_option_range(option).max);
        rp_json_open(json, "choices", '[');
        for (int i = 0; i < option->choices.count; i++) {
            rp_json_string(json, NULL, option->choices.items[i]);
        }
        rp_json_close(json, ']');
        rp_json_open(json, "modes", '[');
        for (int i = 0; i < game->modes.count; i++) {
            const char *mode = game->modes.items[i].name;
            if (rp_option_applies(option, mode)) rp_json_string(json, NULL, mode);
        }
        rp_json_close(json, ']');
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void describe_columns(rp_json *json, const rp_game *game) {
    rp_json_open(json, "columns", '[');
    for (int i = 0; i < game->columns.count; i++) {
        const rp_column *column = &game->columns.items[i];
        open_named(json, column->name, column->title);
        rp_json_string(json, "unit", column->unit == RP_UNIT_TICKS ? "ticks" : "count");
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

void rp_describe_game(rp_json *json, const rp_game *game, const char *match_options_key) {
    rp_json_string(json, "name", game->name);
    rp_json_string(json, "title", game->title);
    rp_json_string(json, "summary", game->summary);
    if (game->help) rp_json_string(json, "help", game->help);
    rp_json_number(json, "version", game->version);
    rp_json_bool(json, "draws", game->draw);
    rp_json_number(json, "tick_rate", rp_game_tick_rate(game));
    rp_json_number(json, "min_seats", game->min_seats);
    rp_json_number(json, "max_seats", game->max_seats);
    describe_modes(json, game);
    describe_options(json, game, match_options_key, game->match_options.items,
                     game->match_options.count);
    describe_options(json, game, "seat_options", game->seat_options.items,
                     game->seat_options.count);
    describe_columns(json, game);
}

void rp_describe_stats(rp_json *json, const rp_game *game, const int32_t *values) {
    rp_json_open(json, "stats", '{');
    for (int i = 0; i < game->columns.count; i++) {
        rp_json_number(json, game->columns.items[i].name, values[i]);
    }
    rp_json_close(json, '}');
}

void rp_describe_player(rp_json *json, const rp_player *player, rp_standing standing) {
    rp_json_string(json, "name", player->name);
    rp_json_bool(json, "bot", player->bot);
    rp_json_number(json, "score", standing.score);
    rp_json_number(json, "place", standing.place);
    rp_json_number(json, "team", standing.team);
}

void rp_describe_outcome(rp_json *json, rp_seat_outcome outcome) {
    static const char *const names[] = {
        [RP_PLAYING] = "playing", [RP_OUT] = "out", [RP_LOST] = "lost", [RP_WON] = "won"};
    rp_json_string(json, "outcome", names[outcome <= RP_WON ? outcome : RP_PLAYING]);
}
