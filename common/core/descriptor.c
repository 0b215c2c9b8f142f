#include "core/descriptor.h"

#include <ctype.h>
#include <string.h>

bool rp_is_identifier(const char *name) {
    if (!name || name[0] < 'a' || name[0] > 'z') return false;
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    return name[length] == '\0' && length < RP_IDENTIFIER_SIZE;
}

// Every named thing in a descriptor begins with its name.
static const char *name_at(const void *items, size_t item_size, int index) {
    return *(const char *const *)((const char *)items + item_size * (size_t)index);
}

int rp_find_name(const void *items, int count, size_t item_size, const char *name) {
    for (int i = 0; i < count; i++) {
        const unsigned char *own = (const void *)name_at(items, item_size, i),
                            *sought = (const void *)name;
        while (*own && tolower(*own) == tolower(*sought)) own++, sought++;
        if (!*own && !*sought) return i;
    }
    return -1;
}

uint32_t rp_game_tick_rate(const rp_game *game) {
    return game->tick_rate ? game->tick_rate : 60;
}

int rp_game_asset_count(const rp_game *game) {
    int count = 0;
    while (game->assets && game->assets[count]) count++;
    return count;
}

rp_range rp_mode_seats(const rp_game *game, int mode) {
    const rp_mode *declared = &game->modes.items[mode];
    return (rp_range){declared->min_seats ? declared->min_seats : game->min_seats,
                      declared->max_seats ? declared->max_seats : game->max_seats};
}

rp_range rp_option_range(const rp_option *option) {
    if (option->choices.count) return (rp_range){0, option->choices.count - 1};
    return (rp_range){option->min, option->max};
}

bool rp_option_applies(const rp_option *option, const char *mode) {
    return !option->modes.count || RP_FIND_NAME(option->modes, mode) >= 0;
}

void rp_options_preset(const rp_option *options, int count, int32_t *values) {
    for (int i = 0; i < count; i++) values[i] = options[i].preset;
}

bool rp_options_validate(const rp_option *options, int count, const int32_t *values,
                         rp_error *error) {
    for (int i = 0; i < count; i++) {
        rp_range range = rp_option_range(&options[i]);
        if (!rp_range_holds(range, values[i])) {
            return rp_fail(error, "option %s is %d, but must be from %d to %d", options[i].name,
                           values[i], range.min, range.max);
        }
    }
    return true;
}

bool rp_control_allows(const rp_control *control, int64_t value) {
    if (value == 0) return true;
    if (control->kind == RP_BUTTON) return value == 1;
    if (control->kind == RP_AXIS) return control->min <= value && value <= control->max;
    if (value < 0 || value > INT32_MAX) return false;
    rp_cell cell = rp_pointer_cell((int32_t)value);
    return cell.x >= 0 && cell.x < control->columns && cell.y >= 0 && cell.y < control->rows;
}

int32_t rp_control_random(const rp_control *control, rp_random *random) {
    if (control->kind == RP_BUTTON) return rp_random_below(random, 2);
    if (control->kind == RP_AXIS) return rp_random_between(random, control->min, control->max);
    int32_t x = rp_random_between(random, -1, control->columns - 1);
    return x < 0 ? 0 : rp_pointer_value(x, rp_random_below(random, control->rows));
}

int32_t rp_control_get(const rp_game *game, const rp_input *input, int control) {
    bool button = game->controls.items[control].kind == RP_BUTTON;
    return button ? rp_held(input, control) : input->values[control];
}

void rp_control_set(const rp_game *game, rp_input *input, int control, int32_t value) {
    if (game->controls.items[control].kind == RP_BUTTON) {
        rp_hold(input, control, value != 0);
    } else {
        input->values[control] = value;
    }
}

#define VALIDATE_NAMES(what, list, max, error) \
    validate_names(what, (list).items, (list).count, sizeof *(list).items, max, error)

static bool validate_names(const char *what, const void *items, int count, size_t item_size,
                           int max, rp_error *error) {
    if (count < 0 || count > max || (count && !items)) {
        return rp_fail(error, "it declares %d %ss; the most is %d", count, what, max);
    }
    for (int i = 0; i < count; i++) {
        const char *name = name_at(items, item_size, i);
        if (!rp_is_identifier(name)) {
            return rp_fail(error, "%s %d needs a name of up to %d of a-z, 0-9, _ and -", what, i,
                           RP_IDENTIFIER_SIZE - 1);
        }
        if (rp_find_name(items, i, item_size, name) >= 0) {
            return rp_fail(error, "two %ss are named %s", what, name);
        }
    }
    return true;
}

static bool validate_modes(const rp_game *game, rp_error *error) {
    if (game->modes.count == 0) return rp_fail(error, "it needs at least one mode");
    for (int i = 0; i < game->modes.count; i++) {
        const rp_mode *mode = &game->modes.items[i];
        rp_range seats = rp_mode_seats(game, i);
        if (!mode->title) return rp_fail(error, "mode %s has no title", mode->name);
        if (seats.min < game->min_seats || seats.max > game->max_seats || seats.min > seats.max) {
            return rp_fail(error, "mode %s has seats outside the game's", mode->name);
        }
        if (mode->ranked_by && RP_FIND_NAME(game->columns, mode->ranked_by) < 0) {
            return rp_fail(error, "mode %s is ranked by %s, which is no column", mode->name,
                           mode->ranked_by);
        }
        if (mode->next && RP_FIND_NAME(game->modes, mode->next) < 0) {
            return rp_fail(error, "mode %s leads to %s, which is no mode", mode->name, mode->next);
        }
    }
    return true;
}

static bool validate_options(const rp_game *game, const rp_option *options, int count,
                             rp_error *error) {
    for (int i = 0; i < count; i++) {
        const rp_option *option = &options[i];
        if (!option->title) return rp_fail(error, "option %s has no title", option->name);
        if (!VALIDATE_NAMES("choice", option->choices, 256, error) ||
            !VALIDATE_NAMES("mode", option->modes, 256, error) ||
            !rp_options_validate(option, 1, &option->preset, error)) {
            return false;
        }
        for (int mode = 0; mode < option->modes.count; mode++) {
            if (RP_FIND_NAME(game->modes, option->modes.items[mode]) >= 0) continue;
            return rp_fail(error, "option %s is for %s, which is no mode", option->name,
                           option->modes.items[mode]);
        }
        if (RP_FIND_NAME(game->match_options, option->name) >= 0 &&
            RP_FIND_NAME(game->seat_options, option->name) >= 0) {
            return rp_fail(error, "a match option and a seat option are both named %s",
                           option->name);
        }
    }
    return true;
}

static bool validate_controls(const rp_game *game, rp_error *error) {
    const rp_range reach = {0, RP_MAX_CONTROL_VALUE}, side = {1, RP_MAX_CONTROL_VALUE};
    if (game->controls.count == 0) return rp_fail(error, "it needs at least one control");
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        bool valid = control->kind == RP_BUTTON;
        if (control->kind == RP_AXIS) {
            valid = rp_range_holds(reach, -(int64_t)control->min) &&
                    rp_range_holds(reach, control->max) && control->min < control->max;
        } else if (control->kind == RP_POINTER) {
            valid = rp_range_holds(side, control->columns) && rp_range_holds(side, control->rows);
        }
        if (!valid) {
            return rp_fail(error, "control %s needs a range around 0, or a grid, within %d",
                           control->name, RP_MAX_CONTROL_VALUE);
        }
    }
    return true;
}

static bool validate_results(const rp_game *game, rp_error *error) {
    for (int i = 0; i < game->columns.count; i++) {
        const rp_column *column = &game->columns.items[i];
        if (!column->title) return rp_fail(error, "column %s has no title", column->name);
    }
    for (int i = 0; i < game->mark_titles.count; i++) {
        if (!game->mark_titles.items[i]) return rp_fail(error, "mark %d has no title", i);
    }
    return true;
}

static bool validate_state(const rp_game *game, rp_error *error) {
    if (!game->sandbox && (game->state_size == 0 || game->state_size > RP_MAX_STATE_SIZE)) {
        return rp_fail(error, "its state_size is %u; it must be from 1 to %d", game->state_size,
                       RP_MAX_STATE_SIZE);
    }
    for (int i = 0; i < game->fields.count; i++) {
        const rp_field *field = &game->fields.items[i];
        uint64_t before_last = field->count ? (uint64_t)(field->count - 1) * field->stride : 0;
        if (!field->name) return rp_fail(error, "field %d has no name", i);
        if (before_last + field->offset + field->size > game->state_size) {
            return rp_fail(error, "field %s lies outside its state_size", field->name);
        }
    }
    return true;
}

bool rp_game_validate(const rp_game *game, rp_error *error) {
    if (game->interface_version == 0) {
        return rp_fail(error, "its interface_version is not set to RP_INTERFACE_VERSION");
    }
    if (game->interface_version > RP_INTERFACE_VERSION) {
        return rp_fail(error,
                       "it needs game interface %u, and this Reprise has %d: upgrade Reprise",
                       game->interface_version, RP_INTERFACE_VERSION);
    }
    if (!validate_names("game", &game->name, 1, sizeof game->name, 1, error)) return false;
    if (!game->title) return rp_fail(error, "it has no title");
    if (game->version == 0) return rp_fail(error, "its rules version must be 1 or more");
    if (game->tick_rate > RP_MAX_TICK_RATE) {
        return rp_fail(error, "its tick_rate is over %d", RP_MAX_TICK_RATE);
    }
    if (game->min_seats < 1 || game->min_seats > game->max_seats ||
        game->max_seats > RP_MAX_SEATS) {
        return rp_fail(error, "it needs 1 <= min_seats <= max_seats <= %d", RP_MAX_SEATS);
    }
    if (!game->init || !game->update || !game->report) {
        return rp_fail(error, "it needs init, update and report functions");
    }
    return VALIDATE_NAMES("mode", game->modes, 256, error) &&
           VALIDATE_NAMES("match option", game->match_options, RP_MAX_MATCH_OPTIONS, error) &&
           VALIDATE_NAMES("seat option", game->seat_options, RP_MAX_SEAT_OPTIONS, error) &&
           VALIDATE_NAMES("control", game->controls, RP_MAX_CONTROLS, error) &&
           VALIDATE_NAMES("column", game->columns, RP_MAX_COLUMNS, error) &&
           validate_modes(game, error) &&
           validate_options(game, game->match_options.items, game->match_options.count, error) &&
           validate_options(game, game->seat_options.items, game->seat_options.count, error) &&
           validate_controls(game, error) && validate_results(game, error) &&
           validate_state(game, error);
}
