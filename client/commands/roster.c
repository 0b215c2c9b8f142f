#include "commands/roster.h"

#include "format/name.h"
#include "sys/logger.h"

#include <string.h>

const rp_flag rp_roster_flags[] = {
    {"names", "A,B", "the players' names"},
    {"inputs", "FILE",
     "an input script in place of the bot, dealt to the seats in turn (repeatable)"},
    {0},
};

static bool read_names(rp_roster *roster, const char *list, rp_error *error) {
    if (!list) return true;
    char *copy = rp_duplicate(list, strlen(list) + 1);
    bool valid = true;
    for (char *rest = copy; valid && rest;) {
        valid = roster->name_count < RP_MAX_SEATS
                    ? rp_name_clean(strsep(&rest, ","), roster->names[roster->name_count++], error)
                    : rp_fail(error, "more than %d names", RP_MAX_SEATS);
    }
    free(copy);
    return valid || rp_fail_in(error, "--names");
}

static bool read_scripts(rp_roster *roster, const rp_arguments *arguments, rp_error *error) {
    const rp_game *game = roster->setup.game;
    bool warned = false;
    for (int i = 0; i < roster->script_count; i++) {
        const char *path = rp_flag_nth(arguments, "inputs", i);
        rp_script *script = &roster->scripts[i];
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
    return roster->script_count || game->bot ||
           rp_fail(error, "%s has no bot; give it scripts with --inputs", game->name);
}

int rp_roster_read(rp_invocation *call, rp_roster *roster) {
    const rp_arguments *arguments = &call->arguments;
    memset(roster, 0, sizeof *roster);
    if (!read_names(roster, rp_flag_text(arguments, "names"), &call->error)) return RP_EXIT_USAGE;
    int script_count = 0;
    while (rp_flag_nth(arguments, "inputs", script_count)) script_count++;
    int wanted_seats = (int)rp_max(roster->name_count, script_count);
    int status = rp_read_setup(call, wanted_seats, &roster->setup);
    if (status != RP_EXIT_SUCCESS) return status;
    if (script_count > RP_MAX_SEATS) {
        rp_error_set(&call->error, "more than %d scripts", RP_MAX_SEATS);
        return RP_EXIT_USAGE;
    }
    roster->script_count = script_count;
    return read_scripts(roster, arguments, &call->error) ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

void rp_roster_free(rp_roster *roster) {
    for (int i = 0; i < roster->script_count; i++) rp_script_free(&roster->scripts[i]);
}

rp_autoplayer rp_roster_autoplayer(const rp_roster *roster, int seat) {
    if (!roster->script_count) return (rp_autoplayer){0};
    return (rp_autoplayer){.script.script = &roster->scripts[seat % roster->script_count]};
}

rp_input rp_autoplayer_play(rp_autoplayer *autoplayer, const rp_match *match, int seat) {
    return autoplayer->script.script ? rp_script_play(&autoplayer->script, match->game, match->tick)
                                     : rp_bot_play(&autoplayer->bot, match, seat);
}

void rp_autoplayer_free(rp_autoplayer *autoplayer) {
    rp_bot_free(&autoplayer->bot);
}
