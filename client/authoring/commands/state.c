#include "commands/command.h"
#include "format/replay_file.h"
#include "inspect/values.h"
#include "sys/logger.h"

#include <inttypes.h>

static const rp_flag flags[] = {
    {"tick", "N", "after this many ticks (default: the last)"},
    {"json", NULL, "print one JSON object"},
    {0},
};

static void print_state(const rp_match *match, bool as_json) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, rp_match_hash(match));
    json_t *fields = rp_field_values(match), *report = rp_report_values(match);
    json_t *state =
        json_pack("{ss sI sI sb ss so so}", "game", match->game->name, "version",
                  (json_int_t)match->game->version, "tick", (json_int_t)match->tick, "over",
                  match->over, "state_hash", hash, "fields", fields, "report", report);
    if (as_json) {
        json_dumpf(state, stdout, 0);
        putchar('\n');
    } else {
        printf("%s version %u at tick %u, state hash %s\n", match->game->name, match->game->version,
               match->tick, hash);
        if (!json_object_size(fields)) puts("List `fields` in the descriptor to see them here.");
        rp_flatten_values(fields, "report", report);
        const char *name;
        json_t *value;
        json_object_foreach(fields, name, value) {
            printf("%s = ", name);
            rp_print_value(value);
            putchar('\n');
        }
    }
    json_decref(state);
}

/// A game that has changed since the recording is still shown, with a warning.
static bool play_to(rp_playback *playback, const rp_replay_file *replay, int64_t tick,
                    rp_error *error) {
    const rp_outline *outline = &replay->outline;
    const rp_bytes file = rp_buffer_bytes(&replay->bytes);
    const rp_match *match = &playback->match;
    const char *name = replay->game->name;
    if (tick > outline->end.tick) return rp_fail(error, "its last tick is %u", outline->end.tick);
    if (!rp_playback_start(playback, replay->game, &outline->header, outline->log_offset, error) ||
        !rp_playback_run(playback, file, tick < 0 ? outline->end.tick : (uint32_t)tick, error) ||
        (match->tick == outline->end.tick && !rp_playback_take_rest(playback, file, error))) {
        return false;
    }
    if (match->faulted) return rp_fail(error, "at tick %u, %s", match->tick, rp_match_fault(match));
    if (match->tick < tick) return rp_fail(error, "%s now ends at tick %u", name, match->tick);
    if (playback->diverged) {
        rp_say(RP_WARNING, "%s differs from the recording from tick %u", name,
               playback->diverged_at);
    } else if (tick < 0 && match->tick < outline->end.tick) {
        rp_say(RP_WARNING, "%s now ends at tick %u, before the recording", name, match->tick);
    } else if (tick < 0 && !(rp_replay_require_end(outline, error) &&
                             rp_replay_require_no_fault(outline, match, error))) {
        rp_say(RP_WARNING, "%s", error->message);
    }
    return true;
}

static int run(rp_invocation *call) {
    const char *path = call->arguments.operands[0];
    rp_error *error = &call->error;
    int64_t tick = -1;
    if (!rp_flag_integer(&call->arguments, "tick", 0, UINT32_MAX, &tick, error)) {
        return RP_EXIT_USAGE;
    }
    rp_replay_file replay;
    rp_playback playback = {0};
    bool played = rp_replay_file_open(&replay, path, &call->library, error) &&
                  (play_to(&playback, &replay, tick, error) || rp_fail_in(error, path));
    if (played) print_state(&playback.match, rp_flag_text(&call->arguments, "json"));
    rp_playback_free(&playback);
    rp_replay_file_close(&replay);
    return played ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_state_command = {
    .name = "state",
    .operands = "FILE",
    .summary = "Print a replay's named fields and report at a tick",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .run = run,
};
