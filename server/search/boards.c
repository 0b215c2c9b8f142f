#include "search/boards.h"

#include "search/terms.h"

typedef struct board {
    rp_db *db;
    rp_value edition, mode;
} board;

/// A place in a board's order.
typedef struct position {
    int64_t cost, match;
    char name[RP_NAME_SIZE];
} position;

/// `row` begins with a cost, a match and a name.
static position position_of(rp_rows row) {
    position at = {rp_rows_int(row, 0), rp_rows_int(row, 1)};
    rp_copy_text(at.name, sizeof at.name, rp_rows_text(row, 2));
    return at;
}

/// ?1 and ?2 are the board, ?3 to ?5 the position, and ?6 is `number`.
static rp_rows query_at(board self, const char *sql, const position *at, int64_t number) {
    return rp_db_query(self.db, sql, self.edition, self.mode, rp_int(at->cost), rp_int(at->match),
                       rp_text(at->name), rp_int(number));
}

#define ON_BOARD " bests.edition = ?1 AND bests.mode = ?2 "
#define ABOVE " (bests.cost, bests.match, bests.name) < (?3, ?4, ?5) "
#define UNBANNED " coalesce(players.banned_until, 0) <= unixepoch() "

static json_int_t place_of(board self, const position *at) {
    static const char sql[] =
        "SELECT 1 + (SELECT coalesce(sum(size), 0) FROM blocks WHERE edition = ?1 AND mode = ?2"
        "            AND (cost, match) < (block.cost, block.match))"
        " + (SELECT count(*) FROM bests WHERE" ON_BOARD
        "    AND (cost, match) >= (block.cost, block.match) AND" ABOVE ")"
        " - (SELECT count(*) FROM players CROSS JOIN bests ON player = id"
        "    WHERE banned_until > 0 AND banned_until > unixepoch() AND" ON_BOARD "AND" ABOVE ")"
        " FROM (SELECT cost, match FROM blocks WHERE edition = ?1 AND mode = ?2"
        "       AND (cost, match) <= (?3, ?4) ORDER BY cost DESC, match DESC LIMIT 1) AS block";
    return rp_rows_first_number(query_at(self, sql, at, 0));
}

/// The player's best: its position, and then its score and its match's id.
static rp_rows best_of(board self, const rp_player_record *player) {
    return rp_db_query(self.db,
                       "SELECT cost, match, name, score, id FROM bests CROSS JOIN matches"
                       " ON key = match WHERE" ON_BOARD "AND player = ?3 AND NOT ?4",
                       self.edition, self.mode, rp_text(player->id.text),
                       rp_int(rp_player_is_banned(player)));
}

static bool find_start_around(board self, const rp_board_query *query, position *start) {
    rp_player_record player;
    if (!rp_players_find(self.db, query->around, &player)) return false;
    rp_rows best = best_of(self, &player);
    if (!rp_rows_next(best)) return false;
    const position own = *start = position_of(best);
    rp_rows rows = query_at(self,
                            "SELECT cost, match, bests.name FROM bests LEFT JOIN players"
                            " ON id = player WHERE" ON_BOARD "AND" ABOVE "AND" UNBANNED
                            "ORDER BY cost DESC, match DESC, bests.name DESC LIMIT ?6",
                            &own, query->limit / 2);
    while (rp_rows_next(rows)) *start = position_of(rows);
    return true;
}

static position position_at(board self, const rp_board_cursor *cursor) {
    if (!cursor->match) return (position){INT64_MIN};
    rp_rows row = rp_db_query(self.db,
                              "SELECT cost, match, name FROM ranks WHERE edition = ? AND mode = ?"
                              " AND player = ? AND cost = ? AND match = ?",
                              self.edition, self.mode, rp_text(cursor->player.text),
                              rp_int(cursor->cost), rp_int(cursor->match));
    return rp_rows_next(row) ? position_of(row) : (position){cursor->cost, cursor->match};
}

json_t *rp_board_page(rp_db *db, const rp_board_query *query, rp_board_cursor *next) {
    static const char sql[] = "SELECT cost, match, bests.name, player, " RP_BOARD_NAME(
        "bests.name") ","
                      " score, matches.id, strftime('%Y-%m-%dT%H:%M:%SZ', dated, 'unixepoch')"
                      " FROM bests CROSS JOIN matches ON key = match LEFT JOIN players ON "
                      "players.id = player"
                      " WHERE" ON_BOARD "AND (cost, match, bests.name) >= (?3, ?4, ?5) AND" UNBANNED
                      "ORDER BY cost, match, bests.name";
    board self = {db, rp_int(query->game_version->key), rp_text(query->mode)};
    position start = position_at(self, &query->from);
    *next = (rp_board_cursor){0};
    if (query->around && !find_start_around(self, query, &start)) return NULL;
    json_t *entries = json_array();
    json_int_t place = 0;
    for (rp_rows rows = query_at(self, sql, &start, 0); rp_rows_next(rows); place++) {
        position at = position_of(rows);
        if (json_array_size(entries) == (size_t)query->limit) {
            *next = (rp_board_cursor){at.cost, at.match, rp_player_id_from(rp_rows_text(rows, 3))};
            break;
        }
        if (!place) place = place_of(self, &at);
        json_array_append_new(
            entries,
            json_pack("{sI ss ss sI ss ss}", "place", place, "id", rp_rows_text(rows, 3), "name",
                      rp_rows_text(rows, 4), "score", (json_int_t)rp_rows_int(rows, 5), "match",
                      rp_rows_text(rows, 6), "started_at", rp_rows_text(rows, 7)));
    }
    return entries;
}

static void add_boards(rp_db *db, const rp_game_version *game_version,
                       const rp_player_record *player, json_t *boards) {
    const json_t *modes = json_object_get(game_version->description, "modes");
    for (size_t i = 0; i < json_array_size(modes); i++) {
        const char *mode = rp_member_text(json_array_get(modes, i), "name");
        board self = {db, rp_int(game_version->key), rp_text(mode)};
        rp_rows best = best_of(self, player);
        if (!rp_rows_next(best)) continue;
        position at = position_of(best);
        json_array_append_new(boards, json_pack("{ss sI ss sI sI ss}", "game", game_version->name,
                                                "version", (json_int_t)game_version->version,
                                                "mode", mode, "place", place_of(self, &at), "score",
                                                (json_int_t)rp_rows_int(best, 3), "match",
                                                rp_rows_text(best, 4)));
    }
}

/// A cluster's bucket has the names of 1.0 only folded, but their matches have them as spelled.
static void find_spelling(rp_db *db, int64_t term, rp_player_record *player) {
    if (player->renamed || !rp_player_ids_equal(player->id, rp_id_of_name(player->name))) return;
    rp_rows row = rp_db_query(db,
                              "SELECT object FROM listings CROSS JOIN matches ON key = match"
                              " WHERE shelf = ? ORDER BY started_at DESC LIMIT 1",
                              rp_int(term));
    json_t *object = rp_rows_next(row) ? rp_rows_json(row, 0) : NULL;
    rp_buffer seats = rp_searched_seats_of(object);
    for (int i = 0; i < RP_LENGTH(rp_searched_seat, &seats); i++) {
        const rp_searched_seat *seat = &RP_ITEMS(rp_searched_seat, &seats)[i];
        if (!rp_player_ids_equal(seat->owner, player->id)) continue;
        rp_copy_text(player->name, sizeof player->name, seat->name);
    }
    rp_buffer_free(&seats);
    json_decref(object);
}

json_t *rp_player_standings(rp_db *db, const rp_catalog *catalog, const char *name) {
    rp_player_record player;
    if (!rp_players_find(db, name, &player) || !player.device_count) return NULL;
    json_t *boards = json_array();
    for (int i = 0; i < catalog->count; i++) {
        add_boards(db, &catalog->game_versions[i], &player, boards);
    }
    rp_rows row =
        rp_db_query(db, "SELECT key, size, wins FROM shelves WHERE facet = ? AND label = ?",
                    rp_int(RP_FACET_PLAYER), rp_text(player.id.text));
    bool has_played = rp_rows_next(row);
    json_int_t matches = has_played ? rp_rows_int(row, 1) : 0;
    json_int_t wins = has_played ? rp_rows_int(row, 2) : 0;
    if (has_played) find_spelling(db, rp_rows_int(row, 0), &player);
    return json_pack("{ss ss sI sI so s[]}", "id", player.id.text, "name", player.name, "matches",
                     matches, "wins", wins, "boards", boards, "ratings");
}
