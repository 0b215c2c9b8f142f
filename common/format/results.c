#include "format/results.h"

#include "core/descriptor.h"

#include <inttypes.h>
#include <time.h>

rp_results *rp_results_of(const rp_match *match) {
    rp_report report;
    rp_match_report(match, &report);
    rp_results *results =
        rp_allocate(1, sizeof *results + (size_t)match->layout.seat_count * sizeof(rp_result));
    results->ticks = match->tick;
    results->state_hash = rp_match_hash(match);
    for (int i = 0; i < RP_MAX_COLUMNS; i++) results->columns[i] = report.columns[i];
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (!match->players[seat].name[0]) continue;
        rp_standing standing = report.seats[seat];
        if (!results->player_count || standing.score > results->score) {
            results->score = standing.score;
        }
        results->players[results->player_count++] =
            (rp_result){match->players[seat], standing, seat};
    }
    return results;
}

static json_t *options_json(const rp_game *game, const rp_rules *rules) {
    const int32_t *values = rules->options;
    json_t *object = json_object();
    for (int i = 0; i < game->match_options.count; i++) {
        const rp_option *option = &game->match_options.items[i];
        if (!rp_option_applies(option, rules->mode)) continue;
        json_object_set_new(object, option->name,
                            option->choices.count ? json_string(option->choices.items[values[i]])
                                                  : json_integer(values[i]));
    }
    return object;
}

static json_t *players_json(const rp_results *results) {
    json_t *players = json_array();
    for (int i = 0; i < results->player_count; i++) {
        const rp_result *result = &results->players[i];
        json_array_append_new(
            players, json_pack("{ss sb si si si}", "name", result->player.name, "bot",
                               result->player.bot, "score", result->standing.score, "place",
                               result->standing.place, "team", result->standing.team));
    }
    return players;
}

static json_t *stats_json(const rp_game *game, const rp_results *results) {
    json_t *stats = json_object();
    for (int i = 0; i < game->columns.count; i++) {
        json_object_set_new(stats, game->columns.items[i].name, json_integer(results->columns[i]));
    }
    return stats;
}

json_t *rp_match_json(const rp_game *game, const rp_header *header, rp_status status,
                      const rp_results *results) {
    const rp_rules *rules = &header->rules;
    char started_at[32];
    time_t start = (time_t)header->started_at;
    strftime(started_at, sizeof started_at, "%FT%TZ", gmtime_r(&start, &(struct tm){0}));

    json_t *match = json_object();
    json_object_set_new(match, "id", header->id[0] ? json_string(header->id) : json_null());
    json_object_set_new(match, "game", json_string(rules->game));
    json_object_set_new(match, "version", json_integer(rules->version));
    json_object_set_new(match, "mode", json_string(rules->mode));
    json_object_set_new(match, "options", options_json(game, rules));
    json_object_set_new(match, "status", json_string(rp_status_name(status)));
    json_object_set_new(match, "started_at", json_string(started_at));
    json_object_set_new(match, "ticks", json_integer(results->ticks));
    json_object_set_new(match, "tick_rate", json_integer(header->tick_rate));
    json_object_set_new(match, "score", json_integer(results->score));
    json_object_set_new(match, "state_hash", json_sprintf("%016" PRIx64, results->state_hash));
    json_object_set_new(match, "stats", stats_json(game, results));
    json_object_set_new(match, "players", players_json(results));
    return match;
}
