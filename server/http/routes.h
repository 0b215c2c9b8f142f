// What answers each path. docs/http-api.md and openapi.json describe them.
#pragma once

#include "http/parameters.h"
#include "http/response.h"

typedef void rp_handler(rp_http_request *request);

typedef struct rp_route {
    const char *method;
    const char *path; ///< May have a `*` for the name of something.
    rp_handler *handler;
    int cost; ///< Against the rate limit.
} rp_route;

/// Finds the request's route, and sets the request's name. Some route takes every request.
const rp_route *rp_route_find(rp_http_request *request, const char *method, const char *path);

rp_parameters rp_http_parameters(const rp_http_request *request);

/// Unless rp_parameters_finish() passes them, answers 400 and returns false.
bool rp_http_check_parameters(rp_http_request *request, rp_parameters *parameters);

// files.c
rp_handler rp_get_matches_page, rp_get_live_page, rp_get_leaderboards_page, rp_get_match_page,
    rp_get_play_page, rp_get_missing_page, rp_get_static_file, rp_get_build, rp_get_api_description;

// api.c
rp_handler rp_get_matches, rp_get_match, rp_get_leaderboard, rp_get_games, rp_get_health,
    rp_get_metrics;

// A file each.
rp_handler rp_get_csv, rp_head_csv, rp_get_replay, rp_get_live_stream, rp_post_replay;
