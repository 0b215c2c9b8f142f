#include "commands/cast.h"

#include "format/name.h"
#include "sys/logger.h"

#include <string.h>

const rp_flag rp_cast_flags[] = {
    {"names", "A,B", "the players' names"},
    {"inputs", "FILE",
     "an input script in place of the bot, dealt to the seats in turn (repeatable)"},
    {0},
};

static bool read_names(rp_cast *cast, const char *list, rp_error *error) {
    if (!list) return true;
    char *copy = rp_duplicate(list, strlen(list) + 1);
    bool valid = true;
    for (char *rest = copy; valid && rest;) {
        valid = cast->name_count < RP_MAX_SEATS
                    ? rp_name_clean(strsep(&rest, ","), cast->names[cast->name_count++], error)
                    : rp_fail(error, "more than %d names", RP_MAX_SEATS);
    }
    free(copy);
    return valid || rp_fail_in(error, "--names");
}

static bool read_scripts(rp_cast *cast, const rp_arguments *arguments, rp_error *error) {
    const rp_game *game = cast->setup.game;
    bool warned = false;
    for (int i = 0; i < cast->script_count; i++) {
        const char *path = rp_flag_nth(arguments, "inputs", i);
        rp_script *script = &cast->scripts[i];
        rp_buffer text = {0};
        bool valid = rp_file_read(path, RP_MAX_SCRIPT_SIZE, &text, error) &&
                     (rp_script_parse(script, game, rp_buffer_bytes(&text), error) ||
                      rp_fail_in(error, path));
        rp_buffer_free(&text);
        if (!valid) return false;
        if (!script->changes.size && !script->ignored[0]) {
            rp_say(RP_WARNING, "%s holds no input, so its seat keeps still", path);
        }
        if (script->ignored[0] && !warned) {
            rp_say(RP_WARNING, "%s: ignoring controls that %s lacks: %s", path, game->name,
                   script->ignored);
            warned = true;
        }
    }
    return cast->script_count || game->bot ||
           rp_fail(error, "%s has no bot; give it scripts with --inputs", game->name);
}

int rp_cast_read(rp_invocation *call, rp_cast *cast) {
    const rp_arguments *arguments = &call->arguments;
    memset(cast, 0, sizeof *cast);
    if (!read_names(cast, rp_flag_text(arguments, "names"), &call->error)) return RP_EXIT_USAGE;
    int script_count = 0;
    while (rp_flag_nth(arguments, "inputs", script_count)) script_count++;
    int wanted_seats = (int)rp_max(cast->name_count, script_count);
    int status = rp_read_setup(call, wanted_seats, &cast->setup);
    if (status != RP_EXIT_SUCCESS) return status;
    if (script_count > RP_MAX_SEATS) {
        rp_error_set(&call->error, "more than %d scripts", RP_MAX_SEATS);
        return RP_EXIT_USAGE;
    }
    cast->script_count = script_count;
    return read_scripts(cast, arguments, &call->error) ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

void rp_cast_free(rp_cast *cast) {
    for (int i = 0; i < cast->script_count; i++) rp_script_free(&cast->scripts[i]);
}

rp_performer rp_cast_performer(const rp_cast *cast, int seat) {
    if (!cast->script_count) return (rp_performer){0};
    return (rp_performer){.script.script = &cast->scripts[seat % cast->script_count]};
}

rp_input rp_performer_play(rp_performer *performer, const rp_match *match, int seat) {
    return performer->script.script ? rp_script_play(&performer->script, match->game, match->tick)
                                    : rp_bot_play(&performer->bot, match, seat);
}

void rp_performer_free(rp_performer *performer) {
    rp_bot_free(&performer->bot);
}
