#include "archive/outbox.h"

#include "archive/internal.h"
#include "search/shown.h"
#include "sys/logger.h"

#include <time.h>

enum {
    MAX_BACKLOG = 100000,
    LONGEST_PAUSE_SECONDS = 300,
    MAX_FAILURES = 3 * 24 * 3600 / LONGEST_PAUSE_SECONDS, ///< About three days of them.
};

static int64_t milliseconds_since_1970(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void rp_outbox_enable(rp_archive *archive) {
    archive->live.has_webhook = true;
}

/// `rows` are the match and `ended` of what a statement has removed.
static void report_given_up(rp_rows rows, const char *cause) {
    while (rp_rows_next(rows)) {
        rp_say(RP_ERROR, "giving up the webhook for the %s of match %s: %s",
               rp_rows_int(rows, 1) ? "end" : "start",
               rp_match_label_of(rp_rows_text(rows, 0), true).text, cause);
    }
}

static void add(rp_db *db, const char *id, bool ended, const char *object, int delay_seconds) {
    rp_db_run(db,
              "INSERT INTO webhooks (match, ended, due_at, object) VALUES (?, ?, ?, ?)"
              " ON CONFLICT DO NOTHING",
              rp_text(id), rp_int(ended),
              rp_int(milliseconds_since_1970() + delay_seconds * INT64_C(1000)), rp_text(object));
    report_given_up(rp_db_query(db,
                                "DELETE FROM webhooks WHERE number <="
                                " (SELECT max(number) FROM webhooks) - ? RETURNING match, ended",
                                rp_int(MAX_BACKLOG)),
                    "too many have come since");
}

void rp_outbox_add(rp_db *db, rp_live *live, const rp_live_match *match, bool is_over) {
    if (!live->has_webhook) return;
    if (match->is_new && !match->has_row) {
        rp_buffer object = {0};
        rp_live_object(live, match->id, &object);
        add(db, match->id, false, (char *)object.data, match->visibility.delay_seconds);
        rp_buffer_free(&object);
    }
    if (is_over) {
        char *object = rp_json_text(match->ending);
        add(db, match->id, true, object, 0);
        free(object);
    }
}

/// Closes a body with what only the operator may know: the room's code, and the players' subjects.
static void add_secrets(rp_db *db, rp_rows row, rp_buffer *body) {
    json_t *match = rp_rows_json(row, 2), *subjects = json_object();
    const json_t *seats = json_object_get(match, "players");
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const rp_player_id id = rp_seat_owner(match, json_array_get(seats, i));
        rp_player_record player;
        if (rp_players_read(db, id, &player) && player.subject[0]) {
            json_object_set_new(subjects, id.text, json_string(player.subject));
        }
    }
    json_t *secrets =
        json_pack("{sO? so}", "room", json_object_get(match, "room_code"), "subjects", subjects);
    char *text = rp_json_text(secrets);
    rp_buffer_print(body, ",%s", text + strlen("{"));
    free(text);
    json_decref(secrets);
    json_decref(match);
}

bool rp_outbox_take_due(rp_archive *archive, int count, rp_buffer *webhooks, rp_error *error) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    rp_rows rows = rp_db_query(db,
                               "SELECT match, ended, object FROM webhooks WHERE match IN"
                               " (SELECT match FROM webhooks WHERE due_at <= ?"
                               "  ORDER BY due_at LIMIT ?) ORDER BY match, ended",
                               rp_int(milliseconds_since_1970()), rp_int(count));
    while (rp_rows_next(rows)) {
        rp_webhook webhook = {.ended = rp_rows_int(rows, 1)};
        rp_copy_text(webhook.match, sizeof webhook.match, rp_rows_text(rows, 0));
        rp_buffer_print(&webhook.body,
                        "{\"event\":\"match.%s\",\"match\":", webhook.ended ? "ended" : "started");
        rp_object_show(db, rp_rows_text(rows, 2), &webhook.body);
        add_secrets(db, rows, &webhook.body);
        rp_buffer_append(webhooks, &webhook, sizeof webhook);
    }
    return rp_archive_finish(archive, db, error);
}

static void settle(rp_db *db, const rp_webhook *webhook) {
    const rp_value match = rp_text(webhook->match), ended = rp_int(webhook->ended);
    if (rp_webhook_is_delivered(webhook)) {
        rp_db_run(db, "DELETE FROM webhooks WHERE match = ? AND ended = ?", match, ended);
        return;
    }
    report_given_up(rp_db_query(db,
                                "DELETE FROM webhooks WHERE match = ? AND ended = ?"
                                " AND failures >= ? RETURNING match, ended",
                                match, ended, rp_int(MAX_FAILURES)),
                    "it has failed for three days");
    rp_db_run(db,
              "UPDATE webhooks SET failures = failures + 1,"
              " due_at = ? + 1000 * min(1 << min(failures, 30), ?) WHERE match = ? AND ended = ?",
              rp_int(milliseconds_since_1970()), rp_int(LONGEST_PAUSE_SECONDS), match, ended);
}

bool rp_outbox_settle(rp_archive *archive, const rp_buffer *webhooks, rp_error *error) {
    rp_db *db = rp_archive_begin_with_reserve(archive);
    for (int i = 0; i < RP_LENGTH(rp_webhook, webhooks); i++) {
        settle(db, &RP_ITEMS(rp_webhook, webhooks)[i]);
    }
    return rp_archive_finish(archive, db, error);
}

int64_t rp_outbox_size(rp_archive *archive) {
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    int64_t size = rp_db_number(db, "SELECT count(*) FROM webhooks");
    rp_archive_finish(archive, db, &(rp_error){""});
    return size;
}
