// Players' names and accounts, with this test as the archive's host. A key is given by its first
// byte.
#include "archive/moderation.h"
#include "archive/read.h"
#include "archive/store.h"
#include "population.h"
#include "storage/parts.h"
#include "support/testing.h"

#include <ctype.h>
#include <time.h>

typedef struct fixture {
    site place;
    rp_queue *replies;
    rp_error refusal;                               ///< Of the last reply.
    char given[sizeof(rp_device) * RP_MAX_DEVICES]; ///< Its bytes.
    size_t given_size;
    atomic_bool expelled[256];
    int match_count;
} fixture;

static void expel(void *f, const uint8_t key[RP_KEY_SIZE], const char *reason) {
    (void)reason;
    ((fixture *)f)->expelled[key[0]] = true;
}

static void ignore_rename(void *f, const char *old_name, const char *new_name) {
    (void)f, (void)old_name, (void)new_name;
}

static void start(fixture *f) {
    rp_archive_listen(f->place.archive, (rp_player_listener){expel, ignore_rename, f});
    assert_true(rp_archive_start(f->place.archive, NULL, NULL, &f->refusal));
}

static void stop(fixture *f) {
    assert_true(rp_archive_stop(f->place.archive, &f->refusal));
    site_close(&f->place);
}

static int set_up(void **state) {
    fixture *f = *state = RP_NEW(fixture);
    site_open(&f->place, NULL);
    f->replies = rp_queue_create();
    start(f);
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    stop(f);
    site_remove(&f->place);
    rp_queue_destroy(f->replies, rp_reply_free);
    free(f);
    return 0;
}

static bool ask(fixture *f, uint8_t key, rp_request request) {
    request.replies = f->replies;
    request.key[0] = key;
    rp_queue_push(rp_archive_requests(f->place.archive), rp_duplicate(&request, sizeof request));
    rp_reply *reply = rp_queue_pop(f->replies, 60 * RP_SECOND);
    assert_non_null(reply);
    bool granted = reply->granted;
    f->refusal = reply->refusal;
    f->given_size = reply->bytes.size;
    if (f->given_size) memcpy(f->given, reply->bytes.data, f->given_size);
    rp_reply_free(reply);
    return granted;
}

static bool claim(fixture *f, uint8_t key, const char *name) {
    rp_request request = {RP_REQUEST_CLAIM};
    rp_buffer_append(&request.bytes, name, strlen(name) + 1);
    return ask(f, key, request);
}

static bool act(fixture *f, uint8_t key, const char *name, rp_account_action action,
                const char *argument) {
    rp_request request = {RP_REQUEST_ACCOUNT, .action = action};
    rp_copy_text(request.name, sizeof request.name, name);
    rp_copy_text(request.argument, sizeof request.argument, argument);
    return ask(f, key, request);
}

#define assert_refused(f, granted, cause)             \
    do {                                              \
        assert_false(granted);                        \
        assert_contains((f)->refusal.message, cause); \
    } while (0)

static void link_device(fixture *f, uint8_t key, const char *name, uint8_t new_key) {
    assert_true(act(f, key, name, RP_MAKE_LINK_CODE, ""));
    assert_true(act(f, new_key, "", RP_USE_LINK_CODE, f->given));
}

static void run_sql(fixture *f, const char *sql) {
    rp_db *db = rp_archive_begin(f->place.archive, RP_DB_WRITE);
    rp_db_script(db, sql);
    assert_true(rp_archive_finish(f->place.archive, db, &f->refusal));
}

static void await_search_index(fixture *f) {
    rp_time deadline = rp_now() + 60 * RP_SECOND;
    for (bool stale = true; stale; rp_sleep(RP_MILLISECOND)) {
        rp_db *db = rp_archive_begin(f->place.archive, RP_DB_READ);
        stale = rp_db_number(db, "SELECT 1 FROM stale_shelves");
        assert_true(rp_archive_finish(f->place.archive, db, &f->refusal) && rp_now() < deadline);
    }
}

typedef struct match_id {
    char text[RP_MATCH_ID_SIZE];
} match_id;

/// Stores a ranked match that `first` won. `second` may be NULL.
static match_id store_match(fixture *f, const char *first, const char *second) {
    rp_archive *archive = f->place.archive;
    match_id id;
    rp_random_code(id.text, RP_MATCH_ID_LENGTH);
    json_t *object = population_object(++f->match_count, 1000), *seats = json_array();
    rp_db *db = rp_archive_begin(archive, RP_DB_WRITE);
    const char *const names[] = {first, second};
    for (int i = 0; i < RP_COUNT(names) && names[i]; i++) {
        rp_player_record player;
        assert_true(rp_players_find(db, names[i], &player));
        json_array_append_new(seats, json_pack("{ss si si ss}", "name", names[i], "score", 9 - i,
                                               "place", i + 1, "id", player.id.text));
    }
    json_object_update_new(object, json_pack("{ss ss ss ss sb so}", "id", id.text, "mode", "most",
                                             "status", "finished", "source", "online", "ranked",
                                             true, "players", seats));
    int64_t key = rp_archive_new_key(archive, true);
    rp_parts_append(db, key, 0, (rp_bytes){(uint8_t *)id.text, 1});
    rp_store_add(db, &(rp_ended_match){key, rp_archive_catalog(archive)->game_versions, object, 1});
    assert_true(rp_archive_finish(archive, db, &f->refusal));
    json_decref(object);
    return id;
}

static int count_matches(fixture *f, const char *player, const char *part) {
    rp_query query = rp_query_all();
    rp_page page = {0};
    rp_copy_text(query.player, sizeof query.player, player);
    rp_copy_text(query.name_part, sizeof query.name_part, part);
    assert_true(rp_archive_list(f->place.archive, &query, &page, &f->refusal));
    rp_buffer_free(&page.text);
    return page.count;
}

static int64_t figure_of(fixture *f, const char *name, const char *member) {
    json_t *player;
    assert_int_equal(rp_archive_player(f->place.archive, name, &player, &f->refusal), RP_FOUND);
    int64_t figure =
        rp_member_int(player, member) + (int64_t)json_array_size(json_object_get(player, member));
    json_decref(player);
    return figure;
}

static void a_name_that_looks_like_another_is_refused(void **state) {
    fixture *f = *state;
    static const char *const taken[] = {"ada",   "Max",  "bill", "Ian",    "Ирина",
                                        "Νίκος", "太郎", "سارا", "Bot lol"};
    static const char *const alike[] = {"аda", "Μax", "biIl", "bi1l", "іan", "lan"};
    for (int i = 0; i < RP_COUNT(taken); i++) assert_true(claim(f, 1, taken[i]));
    for (int i = 0; i < RP_COUNT(alike); i++) assert_refused(f, claim(f, 2, alike[i]), "too like");
    assert_refused(f, claim(f, 2, "ian"), "taken");
    assert_true(claim(f, 1, "BILL"));

    assert_true(claim(f, 2, "biil"));
    assert_refused(f, claim(f, 2, "biIl"), "too like bill");
    assert_refused(f, act(f, 2, "biil", RP_RENAME, "аda"), "too like ada");

    rp_request both = {RP_REQUEST_CLAIM};
    rp_buffer_append(&both.bytes, "Eve\0Еve", sizeof "Eve\0Еve");
    assert_refused(f, ask(f, 3, both), "too like");
    static const char *const bots[] = {"Bot 1", "bot 12", "Bot l", "Вot 3"};
    for (int i = 0; i < RP_COUNT(bots); i++) assert_refused(f, claim(f, 3, bots[i]), "own bots");
}

static void a_new_unicode_version_makes_skeletons_again_and_takes_no_name_away(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "ada"));
    run_sql(f,
            "UPDATE skeletons SET skeleton = 'otherwise'; UPDATE server SET unicode_version = '1'");
    assert_true(claim(f, 2, "аda"));
    stop(f);
    site_reopen(&f->place);
    start(f);
    assert_true(claim(f, 1, "ada") && claim(f, 2, "аda"));
    assert_true(rp_archive_release(f->place.archive, "аda", &f->refusal));
    assert_refused(f, claim(f, 3, "adа"), "too like ada");
}

static void a_link_code_adds_one_device_however_it_is_typed(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "Ada"));
    assert_refused(f, act(f, 2, "ada", RP_MAKE_LINK_CODE, ""), "no player named ada");
    assert_refused(f, act(f, 2, "", RP_USE_LINK_CODE, ""), "wrong");
    assert_true(act(f, 1, "ada", RP_MAKE_LINK_CODE, ""));
    char typed[32];
    snprintf(typed, sizeof typed, " %.4s - %.4s", f->given, f->given + 4);
    for (char *next = typed; *next; next++) *next = (char)toupper(*next);
    assert_true(act(f, 2, "", RP_USE_LINK_CODE, typed));
    assert_string_equal(f->given, "Ada");
    assert_true(claim(f, 2, "Ada"));
    assert_refused(f, act(f, 3, "", RP_USE_LINK_CODE, typed), "used");

    assert_true(act(f, 1, "ada", RP_MAKE_LINK_CODE, ""));
    run_sql(f, "UPDATE players SET link_expires_at = link_expires_at - 601");
    assert_refused(f, act(f, 3, "", RP_USE_LINK_CODE, f->given), "expired");
    assert_refused(f, claim(f, 3, "Ada"), "taken");
}

static void guessing_link_codes_is_limited_for_the_whole_server(void **state) {
    fixture *f = *state;
    int guesses = 0;
    do {
        assert_false(act(f, (uint8_t)guesses, "", RP_USE_LINK_CODE, "00000000"));
        assert_true(++guesses < 250);
    } while (!strstr(f->refusal.message, "too many"));
    assert_true(guesses > 60);
}

static void a_device_is_removed_unless_it_is_the_last(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "ada"));
    link_device(f, 1, "ada", 2);
    assert_true(act(f, 2, "ada", RP_LIST_DEVICES, ""));
    rp_device devices[2];
    assert_int_equal(f->given_size, sizeof devices);
    memcpy(devices, f->given, sizeof devices);
    assert_true(!devices[0].is_this_one && devices[1].is_this_one && devices[1].added_at);

    char code[RP_LINK_CODE_LENGTH + 1];
    assert_true(act(f, 1, "ada", RP_MAKE_LINK_CODE, ""));
    rp_copy_text(code, sizeof code, f->given);
    assert_true(act(f, 2, "ada", RP_REMOVE_DEVICE, devices[0].id));
    assert_refused(f, claim(f, 1, "ada"), "taken");
    assert_true(f->expelled[1] && !f->expelled[2]);
    assert_refused(f, act(f, 1, "", RP_USE_LINK_CODE, code), "wrong");
    assert_refused(f, act(f, 2, "ada", RP_REMOVE_DEVICE, devices[0].id), "no such device");
    assert_refused(f, act(f, 2, "ada", RP_REMOVE_DEVICE, devices[1].id), "last device");

    for (int i = 1; i < RP_MAX_DEVICES; i++) link_device(f, 2, "ada", (uint8_t)(10 + i));
    assert_refused(f, act(f, 2, "ada", RP_MAKE_LINK_CODE, ""), "at most 16");
}

static void a_ban_holds_for_every_key_and_the_other_names_on_them(void **state) {
    fixture *f = *state;
    bool owned;
    assert_true(claim(f, 1, "mallory") && claim(f, 4, "bystander"));
    link_device(f, 1, "mallory", 2);
    assert_true(claim(f, 2, "alias"));
    link_device(f, 2, "alias", 3);
    assert_true(rp_archive_ban(f->place.archive, "Mallory", RP_FOREVER, &owned, &f->refusal));
    assert_true(f->expelled[1] && f->expelled[2] && f->expelled[3] && !f->expelled[4]);
    assert_refused(f, claim(f, 1, "fresh"), "banned");
    assert_refused(f, claim(f, 2, "alias"), "banned");
    assert_refused(f, claim(f, 3, "alias"), "banned");
    assert_refused(f, claim(f, 4, "mаllory"), "banned");
    assert_refused(f, act(f, 1, "mallory", RP_RENAME, "angel"), "banned");
    assert_refused(f, act(f, 3, "alias", RP_MAKE_LINK_CODE, ""), "banned");
    assert_refused(f, rp_archive_unban(f->place.archive, "alias", &f->refusal), "shares a device");

    assert_true(rp_archive_ban(f->place.archive, "mallory", time(NULL) - 1, &owned, &f->refusal));
    assert_true(claim(f, 2, "mallory") && claim(f, 3, "alias"));
}

static void a_device_that_asks_for_a_former_name_is_told_the_new_one(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "Ada") && act(f, 1, "Ada", RP_MAKE_LINK_CODE, ""));
    assert_true(act(f, 2, "", RP_USE_LINK_CODE, f->given));
    assert_true(act(f, 2, "Ada", RP_RENAME, "Ada K") && act(f, 2, "Ada K", RP_RENAME, "Ada L"));
    assert_refused(f, claim(f, 1, "ADA"), "your name is now Ada L");
    assert_true(claim(f, 1, "Ada L") && claim(f, 1, "Ad"));
    assert_true(act(f, 1, "Ada L", RP_RENAME, "Ada") && claim(f, 2, "Ada"));
}

static void a_players_past_follows_them_to_a_new_name(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "ada") && claim(f, 2, "bo"));
    store_match(f, "ada", "bo");
    store_match(f, "bo", "ada");
    store_match(f, "ada", NULL);
    assert_refused(f, act(f, 1, "ada", RP_RENAME, "BO"), "taken");
    assert_true(act(f, 1, "ada", RP_RENAME, "Łucja \"L\""));
    assert_true(claim(f, 3, "ada"));
    await_search_index(f);
    assert_int_equal(count_matches(f, "", "ada"), 0);
    assert_int_equal(count_matches(f, "łucja \"l\"", ""), 3);
    assert_int_equal(count_matches(f, "bo", "lucja"), 2);
    assert_int_equal(count_matches(f, "ada", ""), 0);
    assert_int_equal(figure_of(f, "łucja \"l\"", "matches"), 3);
    assert_int_equal(figure_of(f, "łucja \"l\"", "wins"), 1);
    assert_int_equal(figure_of(f, "ada", "matches") + figure_of(f, "ada", "boards"), 0);
}

/// So many names share the part that the search reads each match's names, and not the suffixes.
static void a_hidden_name_is_not_found_by_a_common_part(void **state) {
    fixture *f = *state;
    for (int i = 0; i < 4; i++) {
        char name[] = {'x', (char)('a' + i), '\0'};
        assert_true(claim(f, 1, name));
        store_match(f, name, NULL);
    }
    assert_true(claim(f, 2, "xe") && claim(f, 2, "bo"));
    match_id newest = store_match(f, "xe", "bo");
    assert_true(rp_archive_rename(f->place.archive, "xe", "kind", &f->refusal));
    rp_query query = rp_query_all();
    rp_page page = {0};
    query.limit = 1;
    query.name_part[0] = 'x';
    assert_true(rp_archive_list(f->place.archive, &query, &page, &f->refusal));
    assert_int_equal(page.count, 1);
    assert_null(strstr((char *)page.text.data, newest.text));
    rp_buffer_free(&page.text);
}

static void only_a_match_played_alone_can_be_unlisted(void **state) {
    fixture *f = *state;
    assert_true(claim(f, 1, "ada") && claim(f, 2, "bo"));
    match_id alone = store_match(f, "ada", NULL), shared = store_match(f, "bo", "ada");
    assert_refused(f, act(f, 1, "ada", RP_UNLIST_MATCH, shared.text), "played alone");
    assert_refused(f, act(f, 2, "bo", RP_UNLIST_MATCH, alone.text), "played alone");
    assert_refused(f, act(f, 1, "ada", RP_UNLIST_MATCH, "nonsense"), "no match");
    assert_true(act(f, 1, "ada", RP_UNLIST_MATCH, alone.text));
    assert_true(act(f, 1, "ada", RP_UNLIST_MATCH, alone.text));
    assert_int_equal(count_matches(f, "", ""), 1);
    assert_int_equal(figure_of(f, "ada", "matches"), 1);
    json_t *entries = population_board(f->place.archive, "most", 9);
    assert_string_equal(rp_member_text(json_array_get(entries, 1), "match"), shared.text);
    json_decref(entries);

    rp_replay_reader source;
    rp_buffer bytes = {0};
    assert_int_equal(
        rp_replay_reader_open(&source, f->place.archive, alone.text, false, &f->refusal), RP_FOUND);
    assert_true(rp_replay_reader_read(&source, 0, 1, &bytes, &f->refusal));
    assert_int_equal(rp_archive_object(f->place.archive, alone.text, &bytes, &f->refusal),
                     RP_FOUND);
    assert_contains((char *)bytes.data, "\"private\":true");
    rp_buffer_free(&bytes);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_name_that_looks_like_another_is_refused),
        TEST(a_new_unicode_version_makes_skeletons_again_and_takes_no_name_away),
        TEST(a_link_code_adds_one_device_however_it_is_typed),
        TEST(guessing_link_codes_is_limited_for_the_whole_server),
        TEST(a_device_is_removed_unless_it_is_the_last),
        TEST(a_ban_holds_for_every_key_and_the_other_names_on_them),
        TEST(a_device_that_asks_for_a_former_name_is_told_the_new_one),
        TEST(a_players_past_follows_them_to_a_new_name),
        TEST(a_hidden_name_is_not_found_by_a_common_part),
        TEST(only_a_match_played_alone_can_be_unlisted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
