#include "screens/plan.h"

#include "core/descriptor.h"

void rp_plan_clear(rp_plan *plan) {
    rp_buffer_free(&plan->ghost);
    rp_buffer_free(&plan->replay);
    free(plan->results);
    memset(plan, 0, sizeof *plan);
}

void rp_plan_choose_game(rp_plan *plan, const rp_game *game, int mode) {
    rp_join *join = &plan->join;
    plan->game = game;
    join->settings = (rp_room_settings){rp_rules_preset(game, mode)};
    join->any_size = true;
    join->player_count = 1;
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        join->players[seat] = rp_player_preset(game, "", false);
    }
}

void rp_plan_name_players(rp_plan *plan, const rp_settings *settings) {
    int people = plan->join.player_count;
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        rp_player *player = &plan->join.players[seat];
        player->bot = seat >= people;
        rp_text name = player->bot ? rp_text_of("Bot %d", seat - people + 1)
                                   : rp_settings_name(settings, seat);
        rp_copy_text(player->name, sizeof player->name, name.text);
    }
}

void rp_plan_start_afresh(rp_plan *plan) {
    plan->beginning = RP_BEGIN_AFRESH;
    plan->paused = false;
    plan->file.text[0] = '\0';
}

void rp_plan_race(rp_plan *plan, const rp_game *game, const rp_header *header) {
    int mode = RP_FIND_NAME(game->modes, header->rules.mode);
    if (plan->game != game) rp_plan_choose_game(plan, game, mode);
    rp_room_settings *settings = &plan->join.settings;
    rp_range seats = rp_mode_seats(game, mode);
    int seat_count = (int)rp_clamp(settings->rules.seat_count, seats.min, seats.max);
    settings->rules = header->rules;
    settings->rules.seat_count = seat_count;
    settings->seed_chosen = true;
    plan->join.player_count = (int)rp_min(plan->join.player_count, seat_count);
    plan->online = false;

    rp_buffer_free(&plan->ghost);
    plan->ghost = plan->replay;
    plan->replay = (rp_buffer){0};
    rp_plan_start_afresh(plan);
}

void rp_plan_continue(rp_plan *plan, const rp_game *game, const rp_header *header) {
    rp_join *join = &plan->join;
    *join = (rp_join){.settings.rules = header->rules};
    memcpy(join->players, header->players, sizeof join->players);
    for (int seat = 0; seat < header->rules.seat_count; seat++) {
        const rp_player *player = &header->players[seat];
        join->player_count += player->name[0] && !player->bot && join->player_count < RP_MAX_PEOPLE;
    }
    plan->game = game;
    plan->beginning = RP_BEGIN_CONTINUED;
    plan->paused = true;
    plan->file = plan->source;
}

int rp_plan_keymaps(const rp_plan *plan, const rp_settings *settings, rp_keymap *keymaps) {
    int people = plan->join.player_count;
    for (int person = 0; person < people; person++) {
        keymaps[person] =
            rp_settings_keymap(settings, plan->game, rp_keymap_number(person, people));
    }
    return people;
}
