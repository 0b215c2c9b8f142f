#include "commands/bot_room.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>

enum { MAX_CLIENTS = 50000, SPARE_DESCRIPTORS = 32 };
static const rp_time round_spacing = 2 * RP_MILLISECOND;

static const rp_flag flags[] = {
    {"matches", "N", "how many matches to play at once"},
    {"spectators", "N", "how many watch each"},
    {"seconds", "N", "start new matches as those end, and leave after this long"},
    {"json", NULL, "print each match's id, and last a summary, as lines of JSON"},
    {0},
};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number) {
    interrupted = signal_number;
}

static void announce_as_json(const char *match_id, const char *room_code) {
    (void)room_code;
    printf("{\"match\": \"%s\"}\n", match_id);
    fflush(stdout);
}

static void announce_as_text(const char *match_id, const char *room_code) {
    printf("match %s in room %s\n", match_id, room_code);
    fflush(stdout);
}

static void print_summary(const rp_bot_run *run, int most_playing, bool as_json) {
    const rp_client_stats *totals = &run->totals;
    if (!as_json) {
        printf("matches: %" PRId64 " started, %zu finished; presses: %" PRId64 " sent, %" PRId64
               " late; desyncs: %" PRId64 "; reconnects: %" PRId64 "\n",
               run->matches_started, json_array_size(run->endings), totals->presses_sent,
               totals->presses_late, totals->desyncs, totals->reconnects);
        return;
    }
    json_t *summary =
        json_pack("{sI si sI sI sI sI sI sO}", "matches", (json_int_t)run->matches_started,
                  "most_playing", most_playing, "presses_sent", (json_int_t)totals->presses_sent,
                  "presses_late", (json_int_t)totals->presses_late, "rollbacks",
                  (json_int_t)totals->rollbacks, "desyncs", (json_int_t)totals->desyncs,
                  "reconnects", (json_int_t)totals->reconnects, "finished", run->endings);
    json_dumpf(summary, stdout, 0);
    putchar('\n');
    json_decref(summary);
}

/// Each client has a socket of its own, as it would on a machine of its own.
static bool make_room_for(int64_t clients, rp_error *error) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    int64_t most = rp_min(MAX_CLIENTS, (int64_t)(limit.rlim_max & INT64_MAX) - SPARE_DESCRIPTORS);
    return clients <= most ||
           rp_fail(error, "that is %" PRId64 " clients, and one process can have %" PRId64, clients,
                   most);
}

static bool perform(rp_bot_room **bot_rooms, int count, rp_time duration, int *most_playing,
                    rp_error *error) {
    const rp_time start = rp_now();
    rp_time counted_at = 0;
    for (int left = count; left && !interrupted && (!duration || rp_now() - start < duration);) {
        const rp_time round_began = rp_now();
        const bool counting = round_began - counted_at >= RP_SECOND / 4;
        int playing = 0;
        left = 0;
        for (int i = 0; i < count; i++) {
            if (!rp_bot_room_update(bot_rooms[i], rp_now(), error)) return false;
            left += !rp_bot_room_is_done(bot_rooms[i]);
            if (counting) playing += rp_bot_room_playing(bot_rooms[i]);
        }
        if (counting) counted_at = round_began;
        *most_playing = (int)rp_max(*most_playing, playing);
        rp_sleep(round_began + round_spacing - rp_now());
    }
    return true;
}

static bool put_on(rp_bot_run *run, int count, rp_time duration, bool as_json, rp_error *error) {
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    run->announce = as_json ? announce_as_json : announce_as_text;
    run->endings = json_array();
    rp_bot_room **bot_rooms = rp_allocate(count, sizeof *bot_rooms);
    int opened = 0, most_playing = 0;
    while (opened < count && (bot_rooms[opened] = rp_bot_room_open(run, opened, error))) opened++;
    bool played = opened == count && perform(bot_rooms, count, duration, &most_playing, error);
    for (int i = 0; i < opened; i++) rp_bot_room_leave(bot_rooms[i]);
    for (int i = 0; i < opened; i++) rp_bot_room_close(bot_rooms[i]);
    if (played) print_summary(run, most_playing, as_json);
    json_decref(run->endings);
    free(bot_rooms);
    return played;
}

static int run_with(rp_invocation *call, const rp_roster *roster) {
    const rp_arguments *arguments = &call->arguments;
    rp_error *error = &call->error;
    rp_bot_run run = {.roster = roster,
                      .config = {.server = rp_flag_text(arguments, "server"),
                                 .library = &call->library,
                                 .accept_new_key = rp_flag_text(arguments, "accept-new-key")},
                      .player_count = roster->setup.rules.seat_count};
    int64_t matches = 1, spectators = 0, seconds = 0;
    if (!(run.config.server || rp_fail(error, "bots needs --server HOST:PORT")) ||
        !rp_flag_integer(arguments, "matches", 1, MAX_CLIENTS, &matches, error) ||
        !rp_flag_integer(arguments, "spectators", 0, MAX_CLIENTS, &spectators, error) ||
        !rp_flag_integer(arguments, "seconds", 1, INT32_MAX, &seconds, error) ||
        !rp_read_join(arguments, &roster->setup, &run.join, error)) {
        return RP_EXIT_USAGE;
    }
    if (run.join.kind == RP_JOIN_QUICK) run.join.kind = RP_JOIN_CREATE;
    run.spectator_count = (int)spectators;
    run.repeats = seconds > 0;
    bool played =
        make_room_for(matches * (run.player_count + spectators), error) &&
        rp_default_name(run.default_name, error) &&
        put_on(&run, (int)matches, seconds * RP_SECOND, rp_flag_text(arguments, "json"), error);
    return played ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

static int run(rp_invocation *call) {
    rp_roster roster;
    int status = rp_roster_read(call, &roster);
    if (status == RP_EXIT_SUCCESS) status = run_with(call, &roster);
    rp_roster_free(&roster);
    return status;
}

const rp_command rp_bots_command = {
    .name = "bots",
    .operands = "GAME",
    .summary = "Play on a server with bots or scripts, as real clients",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {rp_server_flags, rp_setup_flags, rp_room_flags, rp_roster_flags, flags},
    .run = run,
};
