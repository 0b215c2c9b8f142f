#include "archive/edition.h"

#include "archive/json.h"
#include "core/descriptor.h"

#include <string.h>

const rp_edition *rp_catalog_find(const rp_catalog *catalog, const char *name, uint32_t version) {
    const rp_edition *found = NULL;
    for (int i = 0; i < catalog->count; i++) {
        const rp_edition *edition = &catalog->editions[i];
        if (strcmp(edition->name, name) != 0 || (version && version != edition->version)) continue;
        if (!found || (edition->game && !found->game)) found = edition;
    }
    return found;
}

const json_t *rp_edition_mode(const rp_edition *edition, const char *name) {
    const json_t *modes = json_object_get(edition->description, "modes");
    for (size_t i = 0; i < json_array_size(modes); i++) {
        const json_t *mode = json_array_get(modes, i);
        if (!name[0] || strcmp(rp_member_text(mode, "name"), name) == 0) return mode;
    }
    return NULL;
}

/// Something of the descriptor's that has a name and a title, with more members.
static json_t *titled(const char *name, const char *title, json_t *members) {
    json_t *object = json_pack("{ss}", "name", name), *text = json_string(title);
    json_object_set_new(object, "title", text ? text : json_string(name));
    json_object_update_new(object, members);
    return object;
}

static json_t *describe_modes(const rp_game *game) {
    json_t *modes = json_array();
    for (int i = 0; i < game->modes.count; i++) {
        const rp_mode *mode = &game->modes.items[i];
        rp_range seats = rp_mode_seats(game, i);
        int column = mode->ranked_by ? RP_FIND_NAME(game->columns, mode->ranked_by) : -1;
        json_t *members = json_pack(
            "{ss? sb si si}", "ranked_by", column < 0 ? NULL : game->columns.items[column].name,
            "lowest_wins", mode->lowest_wins, "min_seats", seats.min, "max_seats", seats.max);
        json_array_append_new(modes, titled(mode->name, mode->title, members));
    }
    return modes;
}

static json_t *describe_options(const rp_game *game, const rp_option *options, int count) {
    json_t *list = json_array();
    for (int index = 0; index < count; index++) {
        const rp_option *option = &options[index];
        rp_range range = rp_option_range(option);
        json_t *choices = json_array();
        for (int i = 0; i < option->choices.count; i++) {
            json_array_append_new(choices, json_string(option->choices.items[i]));
        }
        json_t *modes = json_array();
        for (int i = 0; i < game->modes.count; i++) {
            const char *mode = game->modes.items[i].name;
            if (rp_option_applies(option, mode)) json_array_append_new(modes, json_string(mode));
        }
        json_t *members = json_pack("{si si si so so}", "preset", option->preset, "min", range.min,
                                    "max", range.max, "choices", choices, "modes", modes);
        json_array_append_new(list, titled(option->name, option->title, members));
    }
    return list;
}

static json_t *describe_columns(const rp_game *game) {
    json_t *columns = json_array();
    for (int i = 0; i < game->columns.count; i++) {
        const rp_column *column = &game->columns.items[i];
        const char *unit = column->unit == RP_UNIT_TICKS ? "ticks" : "count";
        json_array_append_new(columns,
                              titled(column->name, column->title, json_pack("{ss}", "unit", unit)));
    }
    return columns;
}

json_t *rp_game_describe(const rp_game *game, const char *build) {
    return titled(
        game->name, game->title,
        json_pack("{so? sI ss? sb si si si so so so so}", "summary", json_string(game->summary),
                  "version", (json_int_t)game->version, "build", build, "draws", game->draw != NULL,
                  "tick_rate", (int)rp_game_tick_rate(game), "min_seats", game->min_seats,
                  "max_seats", game->max_seats, "modes", describe_modes(game), "options",
                  describe_options(game, game->match_options.items, game->match_options.count),
                  "seat_options",
                  describe_options(game, game->seat_options.items, game->seat_options.count),
                  "columns", describe_columns(game)));
}
