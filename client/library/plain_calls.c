#include "plain_calls.h"

#include "core/bot.h"
#include "core/descriptor.h"
#include "core/latch.h"

#include "hidden_sizes.h"

rp_library *rp_library_open(const char *folder, rp_error *error) {
    rp_library *library = RP_NEW(rp_library);
    if (rp_library_add_folder(library, folder, error)) return library;
    rp_library_free(library);
    return NULL;
}

void rp_library_free(rp_library *library) {
    if (library) rp_library_close(library);
    free(library);
}

const rp_game *rp_library_game(const rp_library *library, const char *name, rp_error *error) {
    const rp_module *module = rp_library_find(library, name, 0, error);
    return module ? module->game : NULL;
}

int rp_game_control(const rp_game *game, const char *name) {
    return RP_FIND_NAME(game->controls, name);
}

rp_client *rp_client_open_server(const char *server, const rp_library *library, rp_error *error) {
    return rp_client_open(&(rp_client_config){.server = server, .library = library}, error);
}

void rp_client_join_game(rp_client *client, const rp_game *game, const char *name, const char *code,
                         bool ready) {
    rp_join join = {.kind = code ? RP_JOIN_CODE : RP_JOIN_QUICK,
                    .settings.rules = rp_rules_preset(game, 0),
                    .any_size = true,
                    .ready = ready,
                    .player_count = 1,
                    .players = {rp_player_preset(game, name, false)}};
    if (code) rp_copy_text(join.code, sizeof join.code, code);
    rp_client_join(client, &join);
}

uint32_t rp_match_tick(const rp_match *match) {
    return match->tick;
}

const void *rp_match_state(const rp_match *match) {
    return match->state;
}

int32_t rp_match_score(const rp_match *match, int seat) {
    if (seat < 0 || seat >= match->layout.seat_count) return 0;
    rp_report report;
    rp_match_report(match, &report);
    return report.seats[seat].score;
}
