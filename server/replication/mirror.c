#include "replication/mirror.h"

#include "archive/internal.h"
#include "archive/store.h"
#include "core/hash.h"
#include "model/date.h"

#include <string.h>

enum { ID_BITS = 30 };

int64_t rp_mirror_key(rp_archive *archive, const json_t *object) {
    if (!json_is_false(json_object_get(object, "private"))) {
        return rp_archive_new_key(archive, false);
    }
    rp_period start = {0};
    rp_parse_date(rp_member_text(object, "started_at"), &start);
    const char *id = rp_member_text(object, "id");
    return rp_clamp(start.first, 1, UINT32_MAX) << ID_BITS |
           (int64_t)(rp_hash(id, strlen(id)) >> (64 - ID_BITS));
}

/// A match ends by entering the database, and only then leaves the live ones. So under their lock,
/// one that is not in the database can be added: its end is still to come, and will find it.
static rp_live_match *add(rp_archive *archive, const char *id, const json_t *object) {
    const rp_game_version *game_version =
        rp_catalog_find(rp_archive_catalog(archive), rp_member_text(object, "game"),
                        (uint32_t)rp_member_int(object, "version"));
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    bool over = rp_store_has_had(db, id);
    if (!rp_archive_finish(archive, db, &(rp_error){""}) || over || !game_version) return NULL;
    rp_live_match *match = RP_NEW(rp_live_match);
    rp_copy_text(match->id, sizeof match->id, id);
    match->key = rp_mirror_key(archive, object);
    match->game_version = game_version;
    rp_map_add(&archive->live.matches, match);
    return match;
}

bool rp_mirror_show(rp_archive *archive, const char *id, const json_t *object, bool first,
                    rp_bytes more, uint32_t tick) {
    rp_live *live = &archive->live;
    pthread_mutex_lock(&live->lock);
    rp_live_match *match = rp_map_find(&live->matches, id);
    if (!match && first && object) match = add(archive, id, object);
    if (match) {
        if (object) rp_live_set_object(match, object);
        int64_t *figures = match->fields.figures;
        if (object) figures[RP_SCORE] = rp_member_int(object, "score");
        figures[RP_TICKS] = rp_max(figures[RP_TICKS], tick);
        match->folded += more.size;
        rp_feed_publish(live->feed, id, more, (uint32_t)figures[RP_TICKS], false);
        if (object) rp_live_copy_timing(live, match, object);
    }
    pthread_mutex_unlock(&live->lock);
    return match;
}

void rp_mirror_end(rp_archive *archive, const char *id, rp_bytes replay, uint32_t tick) {
    rp_live *live = &archive->live;
    pthread_mutex_lock(&live->lock);
    rp_live_match *match = rp_map_find(&live->matches, id);
    if (match && !match->header.size) { // Only this server's own matches have a header.
        if (replay.size) {
            rp_feed_publish(live->feed, id, rp_bytes_from(replay, match->folded), tick, true);
        } else {
            rp_feed_withdraw(live->feed, id);
        }
        rp_map_remove(&live->matches, id);
        rp_live_match_free(match);
    }
    pthread_mutex_unlock(&live->lock);
}
