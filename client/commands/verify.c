#include "commands/command.h"
#include "format/replay_file.h"
#include "sys/logger.h"

#include <inttypes.h>

static bool verify(const char *path, const rp_library *library, rp_error *error) {
    rp_replay_file replay;
    rp_match match = {0};
    bool verified = rp_replay_file_open(&replay, path, library, error) &&
                    ((rp_replay_require_end(&replay.outline, error) &&
                      rp_replay_run(rp_buffer_bytes(&replay.bytes), &replay.outline, replay.game,
                                    &match, error) &&
                      rp_replay_require_no_fault(&replay.outline, &match, error)) ||
                     rp_fail_in(error, path));
    if (verified) {
        printf("%s: ok, %u ticks, state hash %016" PRIx64 "\n", path, match.tick,
               rp_match_hash(&match));
    }
    rp_match_free(&match);
    rp_replay_file_close(&replay);
    return verified;
}

static int run(rp_invocation *call) {
    int status = RP_EXIT_SUCCESS;
    for (int i = 0; i < call->arguments.operand_count; i++) {
        rp_error error;
        if (verify(call->arguments.operands[i], &call->library, &error)) continue;
        rp_say(RP_ERROR, "%s", error.message);
        status = RP_EXIT_FAILURE;
    }
    return status;
}

const rp_command rp_verify_command = {
    .name = "verify",
    .operands = "FILE...",
    .summary = "Re-run replays, and fail if any is damaged or untrue",
    .min_operands = 1,
    .max_operands = RP_MANY,
    .run = run,
};
