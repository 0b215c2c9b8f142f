// Ratings as the API gives them. Banned players are left out, and have no place.
#include "ratings/state.h"
#include "storage/players.h"

#include <time.h>

enum { MAX_HISTORY_POINTS = 200 };

typedef struct reading {
    rp_ratings *ratings;
    rp_db *db;
    rp_buffer banned; ///< Of rp_player_id.
} reading;

static reading begin(rp_ratings *ratings) {
    reading self = {ratings, rp_archive_begin(ratings->archive, RP_DB_READ)};
    rp_ratings_catch_up(ratings, self.db);
    rp_rows rows = rp_db_query(
        self.db, "SELECT id FROM players WHERE banned_until > 0 AND banned_until > unixepoch()");
    while (rp_rows_next(rows)) {
        const rp_player_id id = rp_player_id_from(rp_rows_text(rows, 0));
        rp_buffer_append(&self.banned, &id, sizeof id);
    }
    pthread_rwlock_rdlock(&ratings->lock);
    return self;
}

static rp_lookup finish(reading *self, bool found, rp_error *error) {
    pthread_rwlock_unlock(&self->ratings->lock);
    rp_buffer_free(&self->banned);
    if (!rp_archive_finish(self->ratings->archive, self->db, error)) return RP_LOOKUP_FAILED;
    if (!found) rp_error_set(error, "no player of that name has a rating in this mode");
    return found ? RP_FOUND : RP_NOT_FOUND;
}

static const rp_ladder *ladder_of(const reading *self, const char *game, const char *mode) {
    return rp_map_find(&self->ratings->ladders, rp_ladder_name_of(game, mode).text);
}

static bool is_banned(const reading *self, rp_player_id id) {
    return self->banned.size &&
           rp_db_number(self->db,
                        "SELECT 1 FROM players WHERE id = ? AND banned_until > unixepoch()",
                        rp_text(id.text));
}

static const rp_ladder_player *find(const reading *self, const rp_ladder *ladder, rp_player_id id) {
    return is_banned(self, id) ? NULL : rp_ladder_find(ladder, id);
}

static const rp_ladder_player *find_by_name(const reading *self, const rp_ladder *ladder,
                                            const char *name) {
    rp_player_record record;
    return rp_players_find(self->db, name, &record) ? find(self, ladder, record.id) : NULL;
}

static int position_of(const rp_ladder *ladder, const rp_ladder_player *player) {
    return rp_ladder_position(ladder, rp_ladder_entry_of(player));
}

static int place_of(const reading *self, const rp_ladder *ladder, const rp_ladder_player *player) {
    const int position = position_of(ladder, player);
    int place = 1 + position;
    for (int i = 0; i < RP_LENGTH(rp_player_id, &self->banned); i++) {
        const rp_ladder_player *banned =
            rp_ladder_find(ladder, RP_ITEMS(rp_player_id, &self->banned)[i]);
        place -= banned && position_of(ladder, banned) < position;
    }
    return place;
}

/// Adds the player's figures to `object`, and returns that.
static json_t *with_figures(json_t *object, const rp_ladder_player *player, int place) {
    const rp_rating rating = rp_rating_of(player);
    json_object_set_new(object, "place", json_integer(place));
    json_object_set_new(object, "rating", json_integer(rating.value));
    json_object_set_new(object, "mu", json_real(player->skill.mu));
    json_object_set_new(object, "sigma", json_real(player->skill.sigma));
    json_object_set_new(object, "matches", json_integer(player->match_count));
    json_object_set_new(object, "provisional", json_boolean(rating.provisional));
    return object;
}

static json_t *entry_of(const reading *self, const rp_ladder_player *player, int place) {
    rp_rows name =
        rp_db_query(self->db, "SELECT " RP_BOARD_NAME("?1") " FROM players WHERE id = ?2",
                    rp_text(player->name), rp_text(player->id.text));
    return with_figures(json_pack("{ss ss}", "id", player->id.text, "name",
                                  rp_rows_next(name) ? rp_rows_text(name, 0) : player->name),
                        player, place);
}

static int start_around(const reading *self, const rp_ladder *ladder,
                        const rp_ladder_player *middle, int limit) {
    int start = position_of(ladder, middle);
    for (int above = 0; start && above < limit / 2;) {
        above += !is_banned(self, rp_ladder_at(ladder, --start)->id);
    }
    return start;
}

static void fill_page(const reading *self, const rp_ladder *ladder, int position, int limit,
                      json_t *entries, rp_board_cursor *next) {
    int place = 0;
    for (const rp_ladder_player *player; (player = rp_ladder_at(ladder, position)); position++) {
        if (is_banned(self, player->id)) continue;
        if (json_array_size(entries) == (size_t)limit) {
            *next = (rp_board_cursor){rp_ladder_entry_of(player).cost, 1, player->id};
            return;
        }
        place = place ? place + 1 : place_of(self, ladder, player);
        json_array_append_new(entries, entry_of(self, player, place));
    }
}

rp_lookup rp_ratings_page(rp_ratings *ratings, const rp_board_query *query, json_t **entries,
                          rp_board_cursor *next, rp_error *error) {
    reading self = begin(ratings);
    const rp_ladder *ladder = ladder_of(&self, query->game_version->name, query->mode);
    const rp_ladder_player *middle =
        query->around ? find_by_name(&self, ladder, query->around) : NULL;
    const rp_ladder_entry from = {query->from.match ? query->from.cost : INT64_MIN,
                                  query->from.player};
    const bool found = middle || !query->around;
    *entries = json_array();
    *next = (rp_board_cursor){0};
    if (found && ladder) {
        fill_page(&self, ladder,
                  middle ? start_around(&self, ladder, middle, query->limit)
                         : rp_ladder_position(ladder, from),
                  query->limit, *entries, next);
    }
    return finish(&self, found, error);
}

static json_t *rating_on(const reading *self, const rp_ladder *ladder,
                         const rp_ladder_player *player) {
    const char *game = ladder->name.text;
    const size_t length = strcspn(game, "/");
    return with_figures(json_pack("{ss% ss}", "game", game, length, "mode", game + length + 1),
                        player, place_of(self, ladder, player));
}

rp_lookup rp_ratings_of_player(rp_ratings *ratings, rp_player_id id, json_t **list,
                               rp_error *error) {
    reading self = begin(ratings);
    *list = json_array();
    for (int i = 0; i < ratings->ladders.count; i++) {
        const rp_ladder *ladder = rp_map_at(&ratings->ladders, i);
        const rp_ladder_player *player = find(&self, ladder, id);
        if (player) json_array_append_new(*list, rating_on(&self, ladder, player));
    }
    return finish(&self, true, error);
}

/// The rating after each match; of a long history, after evenly spaced ones and the last.
static json_t *history_of(const rp_ladder *ladder, const rp_ladder_player *player) {
    const int stride = (player->match_count + MAX_HISTORY_POINTS - 1) / MAX_HISTORY_POINTS;
    json_t *points = json_array();
    rp_skill after = player->skill;
    for (int age = 0, match = player->last_match; age < player->match_count; age++) {
        const rp_ladder_step step = rp_ladder_step_of(ladder, player, match);
        if (age % stride == 0) {
            char date[32];
            const time_t end = step.ended_at / 1000;
            strftime(date, sizeof date, "%FT%TZ", gmtime_r(&end, &(struct tm){0}));
            json_array_insert_new(
                points, 0, json_pack("{ss si}", "at", date, "rating", rp_rounded_rating(after)));
        }
        after = step.before;
        match = step.previous_match;
    }
    return points;
}

rp_lookup rp_ratings_history(rp_ratings *ratings, const char *game, const char *mode,
                             const char *name, json_t **rating, rp_error *error) {
    reading self = begin(ratings);
    const rp_ladder *ladder = ladder_of(&self, game, mode);
    const rp_ladder_player *player = find_by_name(&self, ladder, name);
    *rating = player ? rating_on(&self, ladder, player) : NULL;
    if (player) json_object_set_new(*rating, "history", history_of(ladder, player));
    return finish(&self, player, error);
}
