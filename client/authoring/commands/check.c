#include "check/diagnosis.h"
#include "check/static_checks.h"
#include "commands/setup.h"
#include "core/descriptor.h"

#include <inttypes.h>
#include <string.h>

static const rp_flag flags[] = {
    {"ticks", "N", "the most to play of each match (default 3600)"},
    {"seed", "N", "of the first match (default 1)"},
    {"keep", "DIR", "save each match there as a replay"},
    {0},
};

typedef struct check_run {
    rp_checker checker;
    const char *folder; ///< Or NULL.
    int64_t ticks, seed;
    int match_count;
    uint64_t tick_count;
} check_run;

static bool keep_replay(const check_run *check, rp_error *error) {
    if (!check->folder) return true;
    rp_path path = rp_path_of("%s/%s-%d.rpl", check->folder, check->checker.module.game->name,
                              check->match_count);
    return rp_make_folders(check->folder, error) &&
           rp_file_write(path.text, rp_checker_replay(&check->checker), RP_FILE_ORDINARY, error);
}

static bool check_match(check_run *check, int mode, int seat_count, bool random_players,
                        rp_error *error) {
    const rp_game *game = check->checker.module.game;
    rp_test_match plan = {rp_rules_preset(game, mode), random_players, (uint32_t)check->ticks};
    plan.rules.seat_count = seat_count;
    plan.rules.seed = (uint64_t)check->seed + check->match_count++;
    printf("%s, %d %s%s, seed %" PRIu64 ": ", plan.rules.mode, seat_count,
           random_players ? "random player" : "bot", seat_count > 1 ? "s" : "", plan.rules.seed);

    rp_diagnosis diagnosis;
    if (rp_diagnose(&check->checker, &plan, check->match_count == 1, &diagnosis)) {
        printf("%u ticks agree\n", diagnosis.ticks);
        fflush(stdout);
        check->tick_count += diagnosis.ticks;
        return keep_replay(check, error);
    }
    puts("FAILED");
    fflush(stdout);
    rp_error_set(error, "%s fails %s", game->name, diagnosis.failure.message);
    if (diagnosis.cause) {
        rp_error_set(error, "%s\nLikely cause: %s", error->message, diagnosis.cause);
    }
    if (strstr(diagnosis.failure.message, "in byte ")) {
        rp_error_set(error,
                     "%s\nList the state's fields in the descriptor to see their names here.",
                     error->message);
    }
    return false;
}

/// Each mode, with its fewest and its most seats, played by bots and at random.
static bool check_matches(check_run *check, rp_error *error) {
    const rp_game *game = check->checker.module.game;
    for (int mode = 0; mode < game->modes.count; mode++) {
        rp_range seats = rp_mode_seats(game, mode);
        for (int i = 0; i < 4; i++) {
            bool random_players = i % 2 || !game->bot;
            if (!check_match(check, mode, i < 2 ? seats.min : seats.max, random_players, error)) {
                return false;
            }
        }
    }
    return true;
}

static int run(rp_invocation *call) {
    const rp_arguments *arguments = &call->arguments;
    rp_error *error = &call->error;
    check_run check = {.folder = rp_flag_text(arguments, "keep"), .ticks = 3600, .seed = 1};
    if (!rp_flag_integer(arguments, "ticks", 1, UINT32_MAX, &check.ticks, error) ||
        !rp_flag_integer(arguments, "seed", 0, INT64_MAX, &check.seed, error)) {
        return RP_EXIT_USAGE;
    }
    const rp_module *module = rp_read_game(call);
    if (!module || !rp_checker_open(&check.checker, module, error)) return RP_EXIT_FAILURE;
    bool passed = rp_check_bindings(module->game, error) && check_matches(&check, error) &&
                  rp_check_wasm(module, error);
    rp_checker_close(&check.checker);
    if (!passed) return RP_EXIT_FAILURE;
    printf("%s version %u is deterministic in %d matches, %" PRIu64 " ticks in all\n",
           module->game->name, module->game->version, check.match_count, check.tick_count);
    return RP_EXIT_SUCCESS;
}

const rp_command rp_check_command = {
    .name = "check",
    .operands = "GAME",
    .summary = "Test that a game's rules always play out the same way",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .run = run,
};
