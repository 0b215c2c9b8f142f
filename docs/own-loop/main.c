// A program with a loop of its own: it plays one match online, saves the replay, then opens that
// and seeks in it. Its "window" is standard output, and its "keyboard" is the game's bot.
#include <reprise/client.h>

#include <inttypes.h>
#include <stdio.h>

/// A real game would cast `match->state` to its own struct here, and render it.
static void show(const char *when, const rp_match *match) {
    rp_report report;
    rp_match_report(match, &report);
    printf("%s: tick %u, first seat's score %d, hash %016" PRIx64 "\n", when, match->tick,
           report.seats[0].score, rp_match_hash(match));
}

static void join(rp_client *client, const rp_game *game, const char *name) {
    rp_join request = {.kind = RP_JOIN_QUICK, .any_size = true, .ready = true, .player_count = 1};
    request.settings.rules = rp_rules_preset(game, 0);
    request.players[0] = rp_player_preset(game, name, false);
    rp_client_join(client, &request);
}

static bool play(rp_client *client, rp_error *error) {
    rp_bot keyboard = {0};
    while (rp_client_phase_of(client) != RP_CLIENT_FINISHED && !rp_client_problem(client)) {
        rp_time now = rp_now();
        rp_client_receive(client, now);
        while (rp_client_tick_due(client, now)) {
            int seat_count;
            int seat = rp_client_seats(client, &seat_count)[0];
            rp_input input = rp_bot_play(&keyboard, rp_client_match(client), seat);
            rp_client_advance(client, &input);
            if (rp_client_match(client)->tick % 60 == 0) show("playing", rp_client_match(client));
        }
        rp_client_send(client, now);
        rp_client_wait(client, 16 * RP_MILLISECOND); // Or wait for the display.
    }
    rp_bot_free(&keyboard);
    if (rp_client_problem(client)) return rp_fail(error, "%s", rp_client_problem(client));
    show("finished", rp_client_match(client));
    return true;
}

static bool play_and_save(const rp_library *library, const char *game_name, const char *server,
                          const char *name, const char *path, rp_error *error) {
    const rp_module *module = rp_library_find(library, game_name, 0, error);
    if (!module) return false;
    rp_client *client =
        rp_client_open(&(rp_client_config){.server = server, .library = library}, error);
    if (!client) return false;
    join(client, module->game, name);
    int generation;
    bool saved = play(client, error) && rp_file_write(path, rp_client_replay(client, &generation),
                                                      RP_FILE_ORDINARY, error);
    rp_client_close(client);
    return saved;
}

static bool review(const rp_library *library, const char *path, rp_error *error) {
    rp_replay_file replay;
    rp_timeline *timeline = NULL;
    if (rp_replay_file_open(&replay, path, library, error)) {
        timeline = rp_timeline_open(replay.game, rp_buffer_bytes(&replay.bytes), 0, error);
    }
    rp_replay_file_close(&replay);
    if (!timeline) return false;
    rp_timeline_seek(timeline, rp_timeline_length(timeline));
    show("replay's end", rp_timeline_match(timeline));
    rp_timeline_seek(timeline, rp_timeline_length(timeline) / 2);
    show("replay's middle", rp_timeline_match(timeline));
    rp_timeline_close(timeline);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fputs("Usage: own-loop GAMES_FOLDER GAME HOST:PORT NAME REPLAY\n", stderr);
        return 2;
    }
    rp_error error;
    rp_library library = {0};
    bool done = rp_library_add_folder(&library, argv[1], &error) &&
                play_and_save(&library, argv[2], argv[3], argv[4], argv[5], &error) &&
                review(&library, argv[5], &error);
    if (!done) fprintf(stderr, "own-loop: %s\n", error.message);
    rp_library_close(&library);
    return !done;
}
