#include "commands/command.h"
#include "format/replay_file.h"
#include "inspect/builds.h"
#include "sys/logger.h"

/// One of the two builds, playing the replay.
typedef struct side {
    rp_library library;
    rp_playback playback;
} side;

/// The new build may have raised its version, so failing the replay's own, it is the newest.
static bool start_new(side *new, const char *folder, const rp_outline *outline, rp_error *error) {
    rp_header header = outline->header;
    const rp_rules *rules = &header.rules;
    const rp_module *module = rp_library_find(&new->library, rules->game, rules->version, error);
    if (!module) module = rp_library_find(&new->library, rules->game, 0, error);
    if (!module) return rp_fail_in(error, folder);
    header.rules.version = module->game->version;
    return rp_playback_start(&new->playback, module->game, &header, outline->log_offset, error) ||
           rp_fail_in(error, module->path);
}

static void print_agreement(const rp_match *old, const rp_match *new) {
    printf("The builds agree for %u ticks, ", old->tick);
    if (rp_builds_share_layout(old->game, new->game)) {
        puts("in the whole state and the report");
    } else {
        printf("in the report and the %d named fields that both have; the rest of the state cannot "
               "be compared\n",
               rp_builds_shared_fields(old->game, new->game));
    }
}

/// Fails with no message if the builds part.
static bool compare(rp_playback *old, rp_playback *new, const rp_replay_file *replay,
                    rp_error *error) {
    const rp_bytes file = rp_buffer_bytes(&replay->bytes);
    for (uint32_t tick = 0; tick <= replay->outline.end.tick; tick++) {
        if (!rp_playback_run(old, file, tick, error) || !rp_playback_run(new, file, tick, error)) {
            return false;
        }
        if (rp_builds_print_difference(&old->match, &new->match)) {
            error->message[0] = '\0';
            return false;
        }
        if (old->match.over) break;
    }
    print_agreement(&old->match, &new->match);
    return true;
}

static int run(rp_invocation *call) {
    const rp_arguments *arguments = &call->arguments;
    const char *path = arguments->operands[0];
    const char *old_folder = rp_flag_nth(arguments, "games", 0);
    const char *new_folder = rp_flag_nth(arguments, "games", 1);
    if (!new_folder || rp_flag_nth(arguments, "games", 2)) {
        return rp_wrong_usage(call, "diff needs two folders: --games OLD --games NEW");
    }
    rp_error *error = &call->error;
    side old = {0}, new = {0};
    rp_replay_file replay = {0};
    const rp_outline *outline = &replay.outline;
    bool agreed = rp_library_add_folder(&old.library, old_folder, error) &&
                  rp_library_add_folder(&new.library, new_folder, error) &&
                  rp_replay_file_open(&replay, path, &old.library, error) &&
                  rp_playback_start(&old.playback, replay.game, &outline->header,
                                    outline->log_offset, error) &&
                  start_new(&new, new_folder, outline, error) &&
                  compare(&old.playback, &new.playback, &replay, error);
    if (old.playback.diverged) {
        rp_say(RP_WARNING, "the old build itself differs from the recording from tick %u",
               old.playback.diverged_at);
    }
    rp_playback_free(&old.playback);
    rp_playback_free(&new.playback);
    rp_replay_file_close(&replay);
    rp_library_close(&old.library);
    rp_library_close(&new.library);
    return agreed ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_diff_command = {
    .name = "diff",
    .operands = "FILE",
    .summary = "Find where two builds part on a replay: --games OLD --games NEW",
    .min_operands = 1,
    .max_operands = 1,
    .needs_no_games = true,
    .run = run,
};
