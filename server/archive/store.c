#include "archive/store.h"

#include "format/name.h"
#include "search/terms.h"
#include "storage/parts.h"

#include <time.h>

static void add_ranks(rp_db *db, const rp_ended_match *match) {
    const json_t *object = match->object, *players = json_object_get(object, "players");
    const json_t *mode = rp_game_version_mode(match->game_version, rp_member_text(object, "mode"));
    bool lowest_wins = json_is_true(json_object_get(mode, "lowest_wins"));
    const char *column = rp_member_text(mode, "ranked_by");
    for (size_t i = 0; i < json_array_size(players); i++) {
        const json_t *player = json_array_get(players, i);
        if (!rp_object_ranks(object, player)) continue;
        const char *name = rp_member_text(player, "name");
        int64_t score = column[0] ? rp_member_int(json_object_get(object, "stats"), column)
                                  : rp_member_int(player, "score");
        char *folded = rp_name_fold(name);
        rp_db_run(db, "INSERT INTO ranks VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                  rp_int(match->game_version->key), rp_text(rp_member_text(object, "mode")),
                  rp_text(folded), rp_int(lowest_wins ? score : -score), rp_int(match->key),
                  rp_text(name), rp_int(score));
        free(folded);
    }
}

void rp_store_add(rp_db *db, const rp_ended_match *match) {
    rp_search_fields fields = rp_search_fields_of(match->object);
    char *text = rp_json_text(match->object);
    bool uploaded = match->key < 0 && match->digest; // Its date is only its own claim.
    rp_db_run(db, "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rp_int(match->key),
              rp_text(rp_member_text(match->object, "id")), rp_int(match->game_version->key),
              rp_int(uploaded ? time(NULL) : fields.figures[RP_STARTED_AT]), rp_int(match->size),
              rp_int(fields.figures[RP_TICKS]), rp_text(match->digest), rp_text(text));
    if (match->key > 0) rp_terms_add(db, match->key, &fields);
    if (json_is_true(json_object_get(match->object, "ranked"))) add_ranks(db, match);
    free(text);
    rp_search_fields_free(&fields);
}

void rp_store_remove(rp_db *db, int64_t key) {
    rp_parts_discard(db, key);
    rp_rows row =
        rp_db_query(db, "DELETE FROM matches WHERE key = ? RETURNING object", rp_int(key));
    if (!rp_rows_next(row) || key < 0) return;
    json_t *object = rp_rows_json(row, 0);
    rp_search_fields fields = rp_search_fields_of(object);
    rp_terms_remove(db, key, &fields);
    rp_search_fields_free(&fields);
    json_decref(object);
}

bool rp_store_has_had(rp_db *db, const char *id) {
    return rp_db_number(
        db, "SELECT 1 FROM matches WHERE id = ?1 UNION ALL SELECT 1 FROM deleted WHERE id = ?1",
        rp_text(id));
}
