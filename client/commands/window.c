#include "commands/window.h"

#include "format/replay_file.h"
#include "managers/download.h"

const rp_flag rp_name_flags[] = {{"name", "NAME", "your name, in place of the one in the settings"},
                                 {0}};

int rp_run_window(rp_invocation *call, const char *transition, rp_screen_args *args) {
    const rp_arguments *arguments = &call->arguments;
    const rp_launch launch = {transition,
                              &call->library,
                              args,
                              .name = rp_flag_text(arguments, "name"),
                              .server = rp_flag_text(arguments, "server"),
                              .accept_new_key = rp_flag_text(arguments, "accept-new-key"),
                              .reload = rp_flag_text(arguments, "reload")};
    return rp_app_run(&launch, &call->error) ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

int rp_run_window_with_replay(rp_invocation *call, const char *source, rp_screen_args *args) {
    args->source = rp_path_of("%s", source);
    if (rp_is_url(source)) return rp_run_window(call, "fetch", args);
    rp_replay_file replay;
    if (!rp_replay_file_open(&replay, source, &call->library, &call->error)) {
        rp_replay_file_close(&replay);
        return RP_EXIT_FAILURE;
    }
    args->replay = replay.bytes;
    return rp_run_window(call, "loaded", args);
}
