#include "screens/screen_args.h"

#include "core/descriptor.h"

void rp_screen_args_clear(rp_screen_args *args) {
    rp_buffer_free(&args->ghost);
    rp_buffer_free(&args->replay);
    free(args->results);
    memset(args, 0, sizeof *args);
}

void rp_screen_args_choose_game(rp_screen_args *args, const rp_game *game, int mode) {
    rp_join *join = &args->join;
    args->game = game;
    join->settings = (rp_room_settings){rp_rules_preset(game, mode)};
    join->any_size = true;
    join->player_count = 1;
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        join->players[seat] = rp_player_preset(game, "", false);
    }
}

void rp_screen_args_name_players(rp_screen_args *args, const rp_settings *settings) {
    int people = args->join.player_count;
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) {
        rp_player *player = &args->join.players[seat];
        player->bot = seat >= people;
        rp_text name = player->bot ? rp_text_of("Bot %d", seat - people + 1)
                                   : rp_settings_name(settings, seat);
        rp_copy_text(player->name, sizeof player->name, name.text);
    }
}

void rp_screen_args_start_afresh(rp_screen_args *args) {
    args->beginning = RP_BEGIN_AFRESH;
    args->paused = false;
    args->file.text[0] = '\0';
}

void rp_screen_args_race(rp_screen_args *args, const rp_game *game, const rp_header *header) {
    int mode = RP_FIND_NAME(game->modes, header->rules.mode);
    if (args->game != game) rp_screen_args_choose_game(args, game, mode);
    rp_room_settings *settings = &args->join.settings;
    rp_range seats = rp_mode_seats(game, mode);
    int seat_count = (int)rp_clamp(settings->rules.seat_count, seats.min, seats.max);
    settings->rules = header->rules;
    settings->rules.seat_count = seat_count;
    settings->seed_chosen = true;
    args->join.player_count = (int)rp_min(args->join.player_count, seat_count);
    args->online = false;

    rp_buffer_free(&args->ghost);
    args->ghost = args->replay;
    args->replay = (rp_buffer){0};
    rp_screen_args_start_afresh(args);
}

void rp_screen_args_continue(rp_screen_args *args, const rp_game *game, const rp_header *header) {
    rp_join *join = &args->join;
    *join = (rp_join){.settings.rules = header->rules};
    memcpy(join->players, header->players, sizeof join->players);
    for (int seat = 0; seat < header->rules.seat_count; seat++) {
        const rp_player *player = &header->players[seat];
        join->player_count += player->name[0] && !player->bot && join->player_count < RP_MAX_PEOPLE;
    }
    args->game = game;
    args->beginning = RP_BEGIN_CONTINUED;
    args->paused = true;
    args->file = args->source;
}

int rp_screen_args_keymaps(const rp_screen_args *args, const rp_settings *settings,
                           rp_keymap *keymaps) {
    int people = args->join.player_count;
    for (int person = 0; person < people; person++) {
        keymaps[person] =
            rp_settings_keymap(settings, args->game, rp_keymap_number(person, people));
    }
    return people;
}
