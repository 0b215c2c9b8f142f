#include "check/diagnosis.h"
#include "check/inspection.h"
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

typedef struct examination {
    rp_lab lab;
    const char *folder; ///< Or NULL.
    int64_t ticks, seed;
    int match_count;
    uint64_t tick_count;
} examination;

static bool keep_replay(const examination *exam, rp_error *error) {
    if (!exam->folder) return true;
    rp_path path =
        rp_path_of("%s/%s-%d.rpl", exam->folder, exam->lab.module.game->name, exam->match_count);
    return rp_make_folders(exam->folder, error) &&
           rp_file_write(path.text, rp_lab_replay(&exam->lab), RP_FILE_ORDINARY, error);
}

static bool check_match(examination *exam, int mode, int seat_count, bool random_players,
                        rp_error *error) {
    const rp_game *game = exam->lab.module.game;
    rp_specimen specimen = {rp_rules_preset(game, mode), random_players, (uint32_t)exam->ticks};
    specimen.rules.seat_count = seat_count;
    specimen.rules.seed = (uint64_t)exam->seed + exam->match_count++;
    printf("%s, %d %s%s, seed %" PRIu64 ": ", specimen.rules.mode, seat_count,
           random_players ? "random player" : "bot", seat_count > 1 ? "s" : "",
           specimen.rules.seed);

    rp_diagnosis diagnosis;
    if (rp_diagnose(&exam->lab, &specimen, exam->match_count == 1, &diagnosis)) {
        printf("%u ticks agree\n", diagnosis.ticks);
        fflush(stdout);
        exam->tick_count += diagnosis.ticks;
        return keep_replay(exam, error);
    }
    puts("FAILED");
    fflush(stdout);
    rp_error_set(error, "%s fails %s", game->name, diagnosis.finding.message);
    if (diagnosis.cause) {
        rp_error_set(error, "%s\nLikely cause: %s", error->message, diagnosis.cause);
    }
    if (strstr(diagnosis.finding.message, "in byte ")) {
        rp_error_set(error,
                     "%s\nList the state's fields in the descriptor to see their names here.",
                     error->message);
    }
    return false;
}

/// Each mode, with its fewest and its most seats, played by bots and at random.
static bool check_matches(examination *exam, rp_error *error) {
    const rp_game *game = exam->lab.module.game;
    for (int mode = 0; mode < game->modes.count; mode++) {
        rp_range seats = rp_mode_seats(game, mode);
        for (int i = 0; i < 4; i++) {
            bool random_players = i % 2 || !game->bot;
            if (!check_match(exam, mode, i < 2 ? seats.min : seats.max, random_players, error)) {
                return false;
            }
        }
    }
    return true;
}

static int run(rp_invocation *call) {
    const rp_arguments *arguments = &call->arguments;
    rp_error *error = &call->error;
    examination exam = {.folder = rp_flag_text(arguments, "keep"), .ticks = 3600, .seed = 1};
    if (!rp_flag_integer(arguments, "ticks", 1, UINT32_MAX, &exam.ticks, error) ||
        !rp_flag_integer(arguments, "seed", 0, INT64_MAX, &exam.seed, error)) {
        return RP_EXIT_USAGE;
    }
    const rp_module *module = rp_read_game(call);
    if (!module || !rp_lab_open(&exam.lab, module, error)) return RP_EXIT_FAILURE;
    bool passed = rp_check_bindings(module->game, error) && check_matches(&exam, error) &&
                  rp_check_wasm(module, error);
    rp_lab_close(&exam.lab);
    if (!passed) return RP_EXIT_FAILURE;
    printf("%s version %u is deterministic in %d matches, %" PRIu64 " ticks in all\n",
           module->game->name, module->game->version, exam.match_count, exam.tick_count);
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
