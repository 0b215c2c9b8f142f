// The API's match object. All that is stored about a match beside its replay is worked out from
// this, so none of it needs the game.
#pragma once

#include "model/event.h"
#include "model/game_version.h"
#include "model/json.h"
#include "model/requests.h"

/// Adds what the server knows to an rp_match_json(). `source` is "online", "upload" or "import".
void rp_object_complete(json_t *match, const rp_game_version *game_version, const char *source,
                        rp_visibility visibility);

/// Fills in what a stored object says of its event, room and series.
void rp_object_read_group(const json_t *object, rp_visibility *visibility);

/// Adds the score to a match that has ended.
void rp_object_set_series_score(json_t *object, const rp_series_score *score);

/// Also unranks an ended match in which no result counts, or that was cut short in a mode where the
/// lowest wins.
void rp_object_set_status(json_t *object, const rp_game_version *game_version, rp_status status);

/// Makes the match count for nobody.
void rp_object_unrank(json_t *object);

/// Whether the result of one of the object's `players` counts.
bool rp_object_ranks(const json_t *object, const json_t *player);

/// Whether a re-run, `fresh`, bears out what is stored of the players.
bool rp_object_same_standings(const json_t *stored, const json_t *fresh);

/// The figures that lists are sorted by and limited to ranges of.
typedef enum rp_figure { RP_STARTED_AT, RP_SCORE, RP_TICKS, RP_FIGURE_COUNT } rp_figure;

enum { RP_KIND_SIZE = 4 * RP_IDENTIFIER_SIZE };

/// What a search asks about.
typedef struct rp_search_fields {
    int64_t figures[RP_FIGURE_COUNT];
    char kind[RP_KIND_SIZE]; ///< GAME/MODE/STATUS/SOURCE
    rp_event_key event;
    char room[RP_ROOM_CODE_SIZE];
} rp_search_fields;

rp_search_fields rp_search_fields_of(const json_t *object);
