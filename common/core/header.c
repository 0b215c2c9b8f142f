#include "core/header.h"

#include "core/descriptor.h"
#include "core/sandboxed.h"

#include <string.h>

// The first byte is not ASCII, so that no text file is taken for a replay.
static const uint8_t magic[] = {0x89, 'R', 'P', 'L'};
static const uint64_t last_second_of_9999 = 253402300799;

rp_rules rp_rules_preset(const rp_game *game, int mode) {
    rp_rules rules = {.version = game->version, .seat_count = rp_mode_seats(game, mode).min};
    rp_copy_text(rules.game, sizeof rules.game, game->name);
    rp_copy_text(rules.mode, sizeof rules.mode, game->modes.items[mode].name);
    rp_options_preset(game->match_options.items, game->match_options.count, rules.options);
    return rules;
}

/// A value for an option that the game lacks could still be read by its `init` or `update`.
static bool validate_values(const rp_option *options, int count, const int32_t *values,
                            int capacity, rp_error *error) {
    for (int i = count; i < capacity; i++) {
        if (values[i]) return rp_fail(error, "an option is set that the game does not have");
    }
    return rp_options_validate(options, count, values, error);
}

bool rp_rules_validate(const rp_rules *rules, const rp_game *game, rp_error *error) {
    if (strcmp(rules->game, game->name) != 0 || rules->version != game->version) {
        return rp_fail(error, "it needs %s version %u, not %s version %u", rules->game,
                       rules->version, game->name, game->version);
    }
    int mode = RP_FIND_NAME(game->modes, rules->mode);
    if (mode < 0) return rp_fail(error, "%s has no mode %s", game->name, rules->mode);
    rp_range seats = rp_mode_seats(game, mode);
    if (!rp_range_holds(seats, rules->seat_count)) {
        return rp_fail(error, "%s %s is for %d to %d players, not %d", game->name, rules->mode,
                       seats.min, seats.max, rules->seat_count);
    }
    for (int i = 0; i < game->match_options.count; i++) {
        const rp_option *option = &game->match_options.items[i];
        if (rules->options[i] != option->preset && !rp_option_applies(option, rules->mode)) {
            return rp_fail(error, "%s %s has no option %s", game->name, rules->mode, option->name);
        }
    }
    return validate_values(game->match_options.items, game->match_options.count, rules->options,
                           RP_MAX_MATCH_OPTIONS, error);
}

void rp_wire_rules(rp_wire *wire, rp_rules *rules) {
    rp_wire_text(wire, rules->game, sizeof rules->game);
    rp_wire_u32(wire, &rules->version);
    rp_wire_text(wire, rules->mode, sizeof rules->mode);
    rp_wire_numbers(wire, rules->options, RP_MAX_MATCH_OPTIONS);
    rp_wire_int(wire, &rules->seat_count, RP_MAX_SEATS);
    rp_wire_u64(wire, &rules->seed);
    rp_wire_require(wire, rp_is_identifier(rules->game) && rp_is_identifier(rules->mode));
    rp_wire_require(wire, rules->version > 0);
}

rp_player rp_player_preset(const rp_game *game, const char *name, bool bot) {
    rp_player player = {.bot = bot};
    rp_copy_text(player.name, sizeof player.name, name);
    rp_options_preset(game->seat_options.items, game->seat_options.count, player.options);
    return player;
}

bool rp_player_validate(const rp_player *player, const rp_game *game, rp_error *error) {
    return validate_values(game->seat_options.items, game->seat_options.count, player->options,
                           RP_MAX_SEAT_OPTIONS, error);
}

void rp_header_init(rp_header *header, const rp_game *game, const rp_rules *rules) {
    *header = (rp_header){.rules = *rules,
                          .tick_rate = rp_game_tick_rate(game),
                          .layout = rp_layout_of(game, rules->seat_count),
                          .build = rp_game_build(game)};
}

bool rp_header_validate(const rp_header *header, const rp_game *game, rp_error *error) {
    if (!rp_rules_validate(&header->rules, game, error)) return false;
    rp_layout layout = rp_layout_of(game, header->rules.seat_count);
    if (memcmp(&layout, &header->layout, sizeof layout) != 0 ||
        header->tick_rate != rp_game_tick_rate(game)) {
        return rp_fail(error, "its controls or tick rate are not those of %s version %u",
                       game->name, game->version);
    }
    for (int seat = 0; seat < layout.seat_count; seat++) {
        const rp_player *player = &header->players[seat];
        if (player->name[0] && !rp_player_validate(player, game, error)) return false;
    }
    return true;
}

uint32_t rp_tick_limit(uint32_t tick_rate) {
    return RP_MAX_MATCH_HOURS * 3600 * tick_rate;
}

bool rp_is_match_id(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
    return length == RP_MATCH_ID_LENGTH && text[length] == '\0';
}

static void wire_header(rp_wire *wire, rp_header *header, uint32_t version) {
    if (version > 1) {
        rp_wire_fixed(wire, &header->build, sizeof header->build);
        rp_wire_require(wire, header->build != 0);
    }
    rp_wire_rules(wire, &header->rules);
    header->layout.seat_count = header->rules.seat_count;
    rp_wire_u32(wire, &header->tick_rate);
    rp_wire_int(wire, &header->layout.control_count, RP_MAX_CONTROLS);
    rp_wire_u32(wire, &header->layout.valued_controls);
    rp_wire_u64(wire, &header->started_at);
    rp_wire_text(wire, header->id, sizeof header->id);
    rp_wire_text(wire, header->origin, sizeof header->origin);
    for (int seat = 0; seat < header->rules.seat_count; seat++) {
        rp_wire_player(wire, &header->players[seat]);
    }
    rp_wire_require(wire, header->layout.seat_count > 0 && header->layout.control_count > 0);
    rp_wire_require(wire, header->tick_rate > 0 && header->tick_rate <= RP_MAX_TICK_RATE);
    rp_wire_require(wire, header->started_at <= last_second_of_9999);
    rp_wire_require(wire, !header->id[0] || rp_is_match_id(header->id));
}

void rp_header_write(rp_buffer *file, const rp_header *header) {
    rp_header fields = *header;
    uint32_t version = header->build ? RP_FORMAT_VERSION : 1;
    rp_wire wire = rp_wire_writer(file);
    rp_buffer_append(file, magic, sizeof magic);
    rp_wire_u32(&wire, &version);
    wire_header(&wire, &fields, version);
}

rp_wire_status rp_header_read(rp_bytes file, rp_header *header, size_t *size, rp_error *error) {
    rp_bytes start = rp_bytes_up_to(file, sizeof magic);
    if (start.size && memcmp(start.data, magic, start.size) != 0) {
        rp_error_set(error, "not a Reprise replay");
        return RP_WIRE_INVALID;
    }
    rp_wire wire = rp_wire_reader(rp_bytes_from(file, sizeof magic));
    uint32_t version = RP_FORMAT_VERSION;
    rp_wire_u32(&wire, &version);
    if (version < 1 || version > RP_FORMAT_VERSION) {
        rp_error_set(error, "replay format %u, and this Reprise reads format %d: upgrade Reprise",
                     version, RP_FORMAT_VERSION);
        return RP_WIRE_INVALID;
    }
    memset(header, 0, sizeof *header);
    wire_header(&wire, header, version);
    if (wire.status == RP_WIRE_INVALID) rp_error_set(error, "damaged in its header");
    if (wire.status == RP_WIRE_SHORT) {
        rp_error_set(error, "%s", file.size ? "truncated in its header" : "empty");
    }
    *size = file.size - wire.input.size;
    return wire.status;
}
