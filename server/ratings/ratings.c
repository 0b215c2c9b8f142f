#include "archive/outcomes.h"
#include "ratings/state.h"
#include "sys/logger.h"

#include <math.h>

enum {
    PROVISIONAL_MATCHES = 10,
    MAX_OUTCOMES_AT_START = 20000, ///< A few hundredths of a second's work.
};

static const rp_time poll_interval = 100 * RP_MILLISECOND;

int32_t rp_rounded_rating(rp_skill skill) {
    return (int32_t)lround(rp_skill_rating(skill));
}

rp_rating rp_rating_of(const rp_ladder_player *player) {
    return (rp_rating){.known = true,
                       .provisional = player->match_count < PROVISIONAL_MATCHES,
                       .value = rp_rounded_rating(player->skill)};
}

static void add_outcome(rp_ratings *self, rp_rows row) {
    rp_outcome outcome;
    outcome.ended_at = rp_rows_int(row, 1);
    rp_copy_text(outcome.match, sizeof outcome.match, rp_rows_text(row, 2));
    rp_copy_text(outcome.ladder.text, sizeof outcome.ladder.text, rp_rows_text(row, 3));
    if (!rp_outcome_parse_seats(&outcome, rp_rows_text(row, 4))) {
        rp_say(RP_WARNING, "the outcome of match %s is damaged", outcome.match);
        return;
    }
    rp_ladder *ladder = rp_map_find(&self->ladders, outcome.ladder.text);
    if (!ladder) {
        ladder = rp_ladder_create(outcome.ladder);
        rp_map_add(&self->ladders, ladder);
    }
    rp_ladder_add(ladder, &outcome);
}

static void take_new_outcomes(rp_ratings *self, rp_db *db) {
    int64_t last = self->last_outcome;
    const bool had_any = last;
    rp_rows rows = rp_db_query(db,
                               "SELECT number, ended_at, match, ladder, seats, EXISTS (SELECT 1"
                               "  FROM outcomes WHERE ended_at = 0 AND match = new.match)"
                               " FROM outcomes AS new WHERE number > ? ORDER BY number",
                               rp_int(last));
    while (!self->stopping && rp_rows_next(rows)) {
        last = rp_rows_int(rows, 0);
        const bool voids = !rp_rows_int(rows, 1), is_void = rp_rows_int(rows, 5);
        if (!is_void) add_outcome(self, rows);
        for (int i = 0; voids && had_any && i < self->ladders.count; i++) {
            rp_ladder_void(rp_map_at(&self->ladders, i), rp_rows_text(rows, 2));
        }
    }
    for (int i = 0; i < self->ladders.count; i++) rp_ladder_settle(rp_map_at(&self->ladders, i));
    self->last_outcome = last;
}

static int64_t last_stored_outcome(rp_db *db) {
    return rp_db_number(db, "SELECT max(number) FROM outcomes");
}

void rp_ratings_catch_up(rp_ratings *ratings, rp_db *db) {
    if (last_stored_outcome(db) <= ratings->last_outcome) return;
    pthread_rwlock_wrlock(&ratings->lock);
    take_new_outcomes(ratings, db);
    pthread_rwlock_unlock(&ratings->lock);
}

/// Takes in the new outcomes, unless there are more than `limit` in all.
static bool update(rp_ratings *self, int64_t limit, rp_error *error) {
    rp_db *db = rp_archive_begin(self->archive, RP_DB_READ);
    const bool fits = last_stored_outcome(db) <= limit;
    if (fits) rp_ratings_catch_up(self, db);
    const bool read = rp_archive_finish(self->archive, db, error);
    if (read && fits) self->ready = true;
    return read;
}

static void *run(void *context) {
    rp_ratings *self = context;
    for (bool troubled = false; !self->stopping;) {
        rp_error error;
        bool has_all = self->ready;
        const bool sound =
            (has_all || rp_archive_add_old_outcomes(self->archive, &has_all, &error)) &&
            (!has_all || update(self, INT64_MAX, &error));
        if (!sound && !troubled) rp_say(RP_WARNING, "cannot update ratings: %s", error.message);
        troubled = !sound;
        if (has_all || troubled) rp_sleep(poll_interval);
    }
    return NULL;
}

rp_ratings *rp_ratings_start(rp_archive *archive) {
    rp_ratings *self = RP_NEW(rp_ratings);
    self->archive = archive;
    pthread_rwlock_init(&self->lock, NULL);
    // A small archive has its ratings by its first visitor. The thread tries again what fails here.
    bool has_all;
    if (rp_archive_add_old_outcomes(archive, &has_all, &(rp_error){""}) && has_all) {
        update(self, MAX_OUTCOMES_AT_START, &(rp_error){""});
    }
    self->thread = rp_thread_start(run, self);
    return self;
}

void rp_ratings_stop(rp_ratings *ratings) {
    if (!ratings) return;
    ratings->stopping = true;
    rp_thread_join(ratings->thread);
    for (int i = 0; i < ratings->ladders.count; i++) {
        rp_ladder_destroy(rp_map_at(&ratings->ladders, i));
    }
    rp_map_free(&ratings->ladders);
    pthread_rwlock_destroy(&ratings->lock);
    free(ratings);
}

bool rp_ratings_are_ready(const rp_ratings *ratings) {
    return ratings->ready;
}

static bool look_up(void *context, const rp_rules *rules, rp_player_id id, const char *match_id,
                    rp_rating *rating) {
    rp_ratings *self = context;
    if (!self->ready || pthread_rwlock_tryrdlock(&self->lock) != 0) return false;
    const rp_ladder *ladder =
        rp_map_find(&self->ladders, rp_ladder_name_of(rules->game, rules->mode).text);
    const rp_ladder_player *player = rp_ladder_find(ladder, id);
    *rating = player ? rp_rating_of(player) : (rp_rating){0};
    if (player) {
        const rp_ladder_step last = rp_ladder_step_of(ladder, player, player->last_match);
        rating->has_change = strcmp(last.match_id, match_id) == 0;
        if (rating->has_change) rating->change = rating->value - rp_rounded_rating(last.before);
    }
    pthread_rwlock_unlock(&self->lock);
    return true;
}

rp_rating_source rp_ratings_source(rp_ratings *ratings) {
    return (rp_rating_source){look_up, ratings};
}
