#include "app/callbacks.h"

const char *rp_begin_match(rp_desk *desk, const char *from) {
    (void)from;
    rp_plan_start_afresh(&desk->plan);
    rp_plan_name_players(&desk->plan, &desk->settings);
    return desk->plan.online ? "room" : "play";
}

const char *rp_race_last_match(rp_desk *desk, const char *from) {
    rp_plan *plan = &desk->plan;
    rp_header header;
    if (plan->online) plan->join.settings.rules.seat_count = plan->join.player_count;
    plan->online = false;
    rp_uplink_hang_up(&desk->uplink);
    if (rp_header_read(rp_buffer_bytes(&plan->replay), &header, &(size_t){0}, &plan->problem) ==
        RP_WIRE_OK) {
        rp_plan_race(plan, plan->game, &header);
    }
    return rp_begin_match(desk, from);
}

const char *rp_watch_last_match(rp_desk *desk, const char *from) {
    desk->plan.replay_game = desk->plan.game;
    desk->plan.source.text[0] = '\0';
    desk->plan.came_from = from;
    return "viewer";
}

const char *rp_rerun_on_new_build(rp_desk *desk, const char *from) {
    (void)from;
    rp_plan *plan = &desk->plan;
    rp_painter_forget(desk->display.painter);
    rp_posters_free(&desk->posters);
    rp_error words = {"reloaded, and played the match so far again"};
    bool reloaded = rp_reload(&desk->reloader, &words);
    rp_display_notify(&desk->display, &words, !reloaded);
    plan->game = desk->reloader.module->game;
    plan->join.settings.rules.version = plan->game->version;
    if (plan->replay.size) plan->beginning = RP_BEGIN_RERUN;
    return "play";
}

const char *rp_browse_ghosts(rp_desk *desk, const char *from) {
    (void)from;
    rp_browsing *browsing = &desk->plan.browsing;
    *browsing = (rp_browsing){.query.key = RP_SORT_SCORE, .picks_ghost = true};
    rp_copy_text(browsing->query.game, sizeof browsing->query.game, desk->plan.game->name);
    return "replays";
}

const char *rp_open_replay(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.match_id.text[0] ? "viewer" : "loading";
}

/// A match that is named on the command line must suit its ghost as it is.
static bool suits_ghost(const rp_plan *plan, const rp_game *game, const rp_rules *rules,
                        rp_error *error) {
    const rp_room_settings *own = &plan->join.settings;
    if (strcmp(plan->game->name, game->name) != 0) {
        return rp_fail(error, "it is a replay of %s, not of %s", game->name, plan->game->name);
    }
    if (plan->mode_chosen && strcmp(own->rules.mode, rules->mode) != 0) {
        return rp_fail(error, "its mode is %s, not %s", rules->mode, own->rules.mode);
    }
    return !own->seed_chosen || own->rules.seed == rules->seed ||
           rp_fail(error, "it has another seed, and a race takes the ghost's");
}

/// Whoever loaded the replay has inspected it.
const char *rp_use_replay(rp_desk *desk, const char *from) {
    rp_plan *plan = &desk->plan;
    rp_header header;
    rp_header_read(rp_buffer_bytes(&plan->replay), &header, &(size_t){0}, &plan->problem);
    const rp_game *game = plan->replay_game =
        rp_library_find(desk->library, header.rules.game, header.rules.version, &plan->problem)
            ->game;
    bool is_named_race = desk->must_begin && plan->purpose == RP_TO_RACE;
    if (is_named_race && !suits_ghost(plan, game, &header.rules, &plan->problem)) {
        rp_error_set(&plan->problem, "%s: %s", plan->source.text, plan->problem.message);
        return "end";
    }
    if (plan->purpose == RP_TO_WATCH) return "viewer";
    if (plan->purpose == RP_TO_RACE) {
        rp_plan_race(plan, game, &header);
        return rp_begin_match(desk, from);
    }
    rp_plan_continue(plan, game, &header);
    return "play";
}

const char *rp_leave_games(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.online ? "lobby" : "main_menu";
}

const char *rp_leave_options(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.room_is_listed ? "lobby" : "games";
}

const char *rp_leave_replays(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.browsing.picks_ghost ? "options" : "main_menu";
}

const char *rp_go_back(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.came_from ? desk->plan.came_from : "main_menu";
}

const char *rp_on_failure(rp_desk *desk, const char *from) {
    rp_plan *plan = &desk->plan;
    const rp_client *client = desk->uplink.client;
    if (desk->must_begin) return "end";
    if (desk->uplink.in_use) {
        bool is_down = !client || rp_client_phase_of(client) == RP_CLIENT_FAILED;
        plan->trouble = is_down ? RP_NO_CONNECTION : RP_REFUSAL;
        if (client && rp_client_key_changed(client)) plan->trouble = RP_NEW_KEY;
        plan->failed_in = strcmp(from, "play") == 0 ? "room" : from;
        return "problem";
    }
    rp_display_notify(&desk->display, &plan->problem, true);
    return plan->came_from && strcmp(plan->came_from, "replays") == 0 ? "replays" : "main_menu";
}

const char *rp_try_again(rp_desk *desk, const char *from) {
    (void)from;
    return desk->plan.failed_in;
}
