// The whole application: its states, their screens, and the ways between them.
#include "app/callbacks.h"

// clang-format off
#define FAILED       {"failed",  {"problem", "main_menu", "replays", "end"}, rp_on_failure}
#define REBUILT      {"rebuilt", {"play"},                                   rp_rerun_on_new_build}
#define LOADED       {"loaded",  {"viewer", "play", "end"},                  rp_use_replay}

const rp_state rp_states[] = {
    {"start", NULL, {
        {"menus",    {"main_menu"}},
        {"play",     {"play", "room"},      rp_begin_match},
        {"watch",    {"viewer"}},
        {"fetch",    {"loading"}},
        LOADED}},
    {"main_menu", &rp_main_menu_screen, {
        {"continue", {"loading"}},
        {"play",     {"games"}},
        {"online",   {"lobby"}},
        {"live",     {"live"}},
        {"replays",  {"replays"}},
        {"settings", {"settings"}},
        {"quit",     {"end"}}}},

    // Playing.
    {"games", &rp_games_screen, {
        {"chosen",   {"options"}},
        {"back",     {"main_menu", "lobby"}, rp_leave_games}}},
    {"options", &rp_options_screen, {
        {"start",    {"play", "room"},      rp_begin_match},
        {"ghost",    {"replays"},           rp_browse_ghosts},
        {"back",     {"games", "lobby"},    rp_leave_options}}},
    {"lobby", &rp_lobby_screen, {
        {"game",     {"games"}},
        {"room",     {"options"}},
        {"host",     {"lobby"}},
        {"back",     {"main_menu"}},
        FAILED}},
    {"room", &rp_room_screen, {
        {"play",     {"play"}},
        {"back",     {"lobby"}},
        FAILED}, .stays_connected = true},
    {"play", &rp_play_screen, {
        {"ended",    {"score"}},
        {"again",    {"play"},              rp_begin_match},
        {"leave",    {"main_menu"}},
        REBUILT,
        FAILED}, .stays_connected = true},
    {"score", &rp_score_screen, {
        {"again",    {"play", "room"},      rp_begin_match},
        {"race",     {"play"},              rp_race_last_match},
        {"watch",    {"viewer"},            rp_watch_last_match},
        {"back",     {"main_menu"}},
        REBUILT}, .stays_connected = true},

    // Watching.
    {"live", &rp_live_screen, {
        {"watch",    {"viewer"}},
        {"back",     {"main_menu"}},
        FAILED}},
    {"replays", &rp_replays_screen, {
        {"open",     {"loading", "viewer"},    rp_open_replay},
        {"back",     {"main_menu", "options"}, rp_leave_replays}}},
    {"loading", &rp_loading_screen, {
        LOADED,
        {"back",     {"main_menu", "replays"}, rp_go_back},
        FAILED}},
    {"viewer", &rp_viewer_screen, {
        {"back",     {"main_menu", "replays", "live", "score"}, rp_go_back},
        FAILED}},

    // The rest.
    {"settings", &rp_settings_screen, {
        {"controls", {"controls"}},
        {"back",     {"main_menu"}}}},
    {"controls", &rp_controls_screen, {
        {"back",     {"settings"}}}},
    {"problem", &rp_problem_screen, {
        {"retry",    {"lobby", "room", "live", "viewer"}, rp_try_again},
        {"options",  {"options"}},
        {"settings", {"settings"}},
        {"back",     {"main_menu"}}}},
    {"end"},
    {0},
};
// clang-format on
