#include "commands/command.h"
#include "format/replay_file.h"
#include "format/results.h"
#include "sys/logger.h"

#include <inttypes.h>
#include <string.h>

static const rp_flag flags[] = {{"json", NULL, "print the match object of the HTTP API"}, {0}};

static void print_value(json_t *value) {
    if (json_is_string(value)) fputs(json_string_value(value), stdout);
    if (json_is_integer(value)) printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
}

/// A line for each field that has a value. An object's members are listed as `name=value`.
static void print_fields(json_t *match) {
    const char *key, *name;
    json_t *value, *member;
    json_object_foreach(match, key, value) {
        if (!json_is_string(value) && !json_is_integer(value) && !json_object_size(value)) continue;
        printf("%-11s", key);
        if (!json_is_object(value)) putchar(' ');
        print_value(value);
        json_object_foreach(value, name, member) {
            printf(" %s=", name);
            print_value(member);
        }
        putchar('\n');
    }
}

static void print_players(const rp_results *results) {
    puts("\nseat  place  team     score  name");
    for (int i = 0; i < results->player_count; i++) {
        const rp_result *result = &results->players[i];
        printf("%4d  %5d  %4d  %8d  %s%s%s\n", result->seat + 1, result->standing.place,
               result->standing.team, result->standing.score, result->player.name,
               result->player.bot ? " (bot)" : "", result->left ? " (left)" : "");
    }
}

static void print_match(const rp_replay_file *replay, const rp_match *match, bool as_json) {
    const rp_header *header = &replay->outline.header;
    rp_results *results = rp_results_of(match);
    json_t *object = rp_match_json(replay->game, header, replay->outline.status, results);
    // As text, because JSON's numbers lose the low bits of 64.
    json_object_set_new(object, "seed", json_sprintf("%" PRIu64, header->rules.seed));
    if (as_json) {
        json_dumpf(object, stdout, 0);
        putchar('\n');
    } else {
        print_fields(object);
        print_players(results);
    }
    json_decref(object);
    free(results);
}

static int run(rp_invocation *call) {
    const char *path = call->arguments.operands[0];
    rp_error *error = &call->error;
    rp_replay_file replay;
    rp_match match = {0};
    bool played = rp_replay_file_open(&replay, path, &call->library, error) &&
                  (rp_replay_run(rp_buffer_bytes(&replay.bytes), &replay.outline, replay.game,
                                 &match, error) ||
                   rp_fail_in(error, path));
    if (played) {
        if (!rp_replay_require_end(&replay.outline, error)) {
            rp_say(RP_WARNING, "%s: %s", path, error->message);
        }
        print_match(&replay, &match, rp_flag_text(&call->arguments, "json"));
    }
    rp_match_free(&match);
    rp_replay_file_close(&replay);
    return played ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_info_command = {
    .name = "info",
    .operands = "FILE",
    .summary = "Describe a replay: its setup, players and results",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .run = run,
};
