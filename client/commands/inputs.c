#include "commands/command.h"
#include "format/replay_file.h"
#include "format/script.h"
#include "sys/logger.h"

static const rp_flag flags[] = {{"seat", "N", "whose inputs, counting from 1"}, {0}};

static int print_inputs(rp_invocation *call, const rp_replay_file *replay) {
    const int seat_count = replay->outline.header.rules.seat_count;
    int64_t seat = seat_count == 1;
    if (!rp_flag_integer(&call->arguments, "seat", 1, seat_count, &seat, &call->error)) {
        return RP_EXIT_USAGE;
    }
    if (!seat) {
        return rp_wrong_usage(call, "this match has %d seats: choose one with --seat", seat_count);
    }
    rp_error cut;
    if (!rp_replay_require_end(&replay->outline, &cut)) rp_say(RP_WARNING, "%s", cut.message);
    rp_script_print(stdout, replay->game, rp_buffer_bytes(&replay->bytes), &replay->outline,
                    (int)seat - 1);
    return RP_EXIT_SUCCESS;
}

static int run(rp_invocation *call) {
    rp_replay_file replay;
    bool opened =
        rp_replay_file_open(&replay, call->arguments.operands[0], &call->library, &call->error);
    int status = opened ? print_inputs(call, &replay) : RP_EXIT_FAILURE;
    rp_replay_file_close(&replay);
    return status;
}

const rp_command rp_inputs_command = {
    .name = "inputs",
    .operands = "FILE --seat N",
    .summary = "Print a seat's inputs as a script",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .run = run,
};
