#include "archive/change.h"
#include "archive/moderation.h"
#include "archive/read.h"
#include "format/name.h"
#include "model/date.h"
#include "population.h"
#include "search/search.h"
#include "support/testing.h"

#include <reprise/random.h>
#include <string.h>

enum { COUNT = 8000, DAY = 24 * 3600, MAX_PLAYERS = 3 };

/// A match as the brute-force search sees it.
typedef struct known {
    json_t *object;
    int64_t key, figures[RP_FIGURE_COUNT];
    char *names[MAX_PLAYERS], *loose_names[MAX_PLAYERS];
    int player_count;
    bool removed;
} known;

static site place;
static known matches[COUNT];
static const rp_query *sorting;

static int set_up(void **state) {
    (void)state;
    site_open(&place, NULL);
    population_store(place.archive, COUNT);
    for (int i = 0; i < COUNT; i++) {
        json_t *object = population_object(i, COUNT), *players = json_object_get(object, "players");
        rp_period start;
        rp_parse_date(rp_member_text(object, "started_at"), &start);
        matches[i] =
            (known){object,
                    i + 1,
                    {start.first, rp_member_int(object, "score"), rp_member_int(object, "ticks")},
                    .player_count = (int)json_array_size(players)};
        for (int seat = 0; seat < matches[i].player_count; seat++) {
            const char *name = rp_member_text(json_array_get(players, seat), "name");
            matches[i].names[seat] = rp_name_fold(name);
            matches[i].loose_names[seat] = rp_name_fold_loosely(name);
        }
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    site_close(&place);
    site_remove(&place);
    return 0;
}

static bool has_text(const known *match, const char *member, const char *wanted) {
    return !wanted[0] || strcmp(rp_member_text(match->object, member), wanted) == 0;
}

static bool is_wanted(const known *match, const rp_query *query) {
    bool has_player = !query->player[0], has_part = false;
    for (int seat = 0; seat < match->player_count; seat++) {
        const bool own = !has_player && strcmp(match->names[seat], query->player) == 0;
        has_player |= own;
        if (own && query->opponents_only) continue;
        has_part |= strstr(match->loose_names[seat], query->name_part) != NULL;
    }
    int64_t start = match->figures[RP_STARTED_AT];
    return !match->removed && has_player && has_part && start >= query->bounds[RP_STARTED_AT].min &&
           start <= query->bounds[RP_STARTED_AT].max &&
           match->figures[RP_SCORE] >= query->bounds[RP_SCORE].min &&
           has_text(match, "game", query->game) && has_text(match, "mode", query->mode) &&
           has_text(match, "status", query->status) && has_text(match, "source", query->source);
}

static int compare(const void *a, const void *b) {
    const known *first = *(known *const *)a, *second = *(known *const *)b;
    int order = rp_sign(first->figures[sorting->sort] - second->figures[sorting->sort]);
    if (!order) order = rp_sign(first->key - second->key);
    return sorting->ascending ? order : -order;
}

static void add_random_filter(rp_query *query, rp_random *random) {
    static const char *const statuses[] = {"finished", "abandoned", "interrupted", "live"};
    static const char *const parts[] = {"a", "ro", "ss", "% ", "_", "'n", "ша", "kami", "x", "no"};
    const known *sample = &matches[rp_random_below(random, COUNT)];
    rp_bounds *period = &query->bounds[RP_STARTED_AT];
    int choice = rp_random_below(random, 100);
    switch (rp_random_below(random, 10)) {
    case 0: rp_copy_text(query->game, sizeof query->game, choice % 4 ? "tally" : "tall"); break;
    case 1: rp_copy_text(query->mode, sizeof query->mode, choice % 2 ? "most" : "quickest"); break;
    case 2: rp_copy_text(query->status, sizeof query->status, statuses[choice % 4]); break;
    case 3:
        rp_copy_text(query->source, sizeof query->source, choice % 2 ? "import" : "online");
        break;
    case 4:
        rp_copy_text(query->player, sizeof query->player, choice % 2 ? "ada" : sample->names[0]);
        break;
    case 5: rp_copy_text(query->name_part, sizeof query->name_part, parts[choice % 10]); break;
    case 6: period->min = sample->figures[RP_STARTED_AT]; break;
    case 7: period->max = sample->figures[RP_STARTED_AT]; break;
    case 8: query->bounds[RP_SCORE].min = sample->figures[RP_SCORE]; break;
    default:
        period->min = sample->figures[RP_STARTED_AT];
        period->max = period->min + (int64_t)choice * choice * DAY / 10;
    }
}

static rp_query random_query(rp_random *random, int filters) {
    rp_query query = rp_query_all();
    query.sort = (rp_figure)rp_random_below(random, RP_FIGURE_COUNT);
    query.ascending = rp_random_below(random, 2);
    for (int i = 0; i < filters; i++) add_random_filter(&query, random);
    return query;
}

/// Returns how many matches the query has.
static int check_two_pages(rp_query query, rp_random *random) {
    static const known *expected[COUNT];
    int count = 0;
    for (int i = 0; i < COUNT; i++) {
        if (is_wanted(&matches[i], &query)) expected[count++] = &matches[i];
    }
    sorting = &query;
    qsort(expected, count, sizeof *expected, compare);
    const int starts[] = {0, count ? rp_random_below(random, count + 1) : 0};
    for (int i = 0; i < RP_COUNT(starts); i++) {
        int start = starts[i];
        const known *last = start ? expected[start - 1] : NULL;
        if (last) query.after = (rp_sort_key){last->figures[query.sort], last->key};
        rp_page page = {0};
        assert_true(rp_archive_list(place.archive, &query, &page, &(rp_error){""}));
        assert_int_equal(page.count, rp_min(query.limit, count - start));
        assert_int_equal(page.has_more, count - start > query.limit);
        for (int row = 0; row < page.count; row++) {
            assert_int_equal(page.entries[row].place.key, expected[start + row]->key);
            const char *id = rp_member_text(expected[start + row]->object, "id");
            assert_memory_equal(rp_page_object(&page, row).data + strlen("{\"id\":\""), id,
                                strlen(id));
        }
        rp_buffer_free(&page.text);
    }
    return count;
}

static void check_random_queries(uint64_t seed, int count) {
    rp_random random = {seed};
    int answered = 0;
    for (int i = 0; i < count; i++) {
        rp_query query = random_query(&random, i % 4);
        query.limit = (int[]){1, 7, 50, RP_MAX_PAGE_SIZE}[rp_random_below(&random, 4)];
        answered += check_two_pages(query, &random) > 0;
    }
    assert_true(answered > count / 2);
}

/// The value that a match puts on the leaderboard for `seat`, as a cost: lower is better.
static bool cost_of(const known *match, const char *mode, int seat, int64_t *cost) {
    const json_t *object = match->object;
    bool timed = strcmp(mode, "quickest") == 0;
    *cost = timed
                ? match->figures[RP_TICKS]
                : -rp_member_int(json_array_get(json_object_get(object, "players"), seat), "score");
    return !match->removed && json_is_true(json_object_get(object, "ranked")) &&
           has_text(match, "mode", mode);
}

/// As the player's own object has it, or 0.
static int64_t place_of(const char *name, const char *mode) {
    json_t *player;
    assert_int_equal(rp_archive_player(place.archive, name, &player, &(rp_error){""}), RP_FOUND);
    int64_t found = 0;
    const json_t *boards = json_object_get(player, "boards");
    for (size_t i = 0; i < json_array_size(boards); i++) {
        const json_t *board = json_array_get(boards, i);
        if (strcmp(rp_member_text(board, "mode"), mode) == 0) found = rp_member_int(board, "place");
    }
    json_decref(player);
    return found;
}

static void check_leaderboard(const char *mode) {
    json_t *entries = population_board(place.archive, mode, COUNT);
    json_t *bests = json_object();
    for (const known *match = matches; match < matches + COUNT; match++) {
        for (int seat = 0; seat < match->player_count; seat++) {
            int64_t cost;
            const json_t *best = json_object_get(bests, match->names[seat]);
            if (!cost_of(match, mode, seat, &cost) || (best && rp_member_int(best, "cost") <= cost))
                continue;
            json_object_set_new(bests, match->names[seat],
                                json_pack("{sI sO}", "cost", (json_int_t)cost, "id",
                                          json_object_get(match->object, "id")));
        }
    }
    assert_true(json_array_size(entries) > 100);
    assert_int_equal(json_array_size(entries), json_object_size(bests));
    int64_t previous = INT64_MIN;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        char *name = rp_name_fold(rp_member_text(entry, "name"));
        const json_t *best = json_object_get(bests, name);
        int64_t cost = rp_member_int(best, "cost");
        assert_string_equal(rp_member_text(entry, "match"), rp_member_text(best, "id"));
        assert_int_equal(rp_member_int(entry, "score"), strcmp(mode, "most") == 0 ? -cost : cost);
        assert_true(cost >= previous);
        previous = cost;
        free(name);
        assert_int_equal(rp_member_int(entry, "place"), i + 1);
        assert_int_equal(place_of(rp_member_text(entry, "name"), mode), i + 1);
    }
    json_decref(bests);
    json_decref(entries);
}

static void every_filter_and_sort_equals_brute_force(void **state) {
    (void)state;
    check_random_queries(1, 600);
}

static void a_part_of_a_name_narrows_a_players_matches(void **state) {
    (void)state;
    static const char *const parts[] = {"ad", "x", "ka", "kami", "kamiro", "no"};
    rp_random random = {5};
    int answered = 0;
    for (int i = 0; i < 4 * RP_COUNT(parts); i++) {
        rp_query query = random_query(&random, 0);
        rp_copy_text(query.player, sizeof query.player, "ada");
        rp_copy_text(query.name_part, sizeof query.name_part, parts[i % RP_COUNT(parts)]);
        answered += check_two_pages(query, &random) > 0;
    }
    assert_true(answered >= 16);
}

static void a_search_for_opponents_passes_over_the_players_own_name(void **state) {
    (void)state;
    static const char *const parts[] = {"a", "ad", "ada", "d", "ka", "kamiro"};
    rp_random random = {6};
    int narrowed = 0;
    for (int i = 0; i < 4 * RP_COUNT(parts); i++) {
        rp_query query = random_query(&random, 0);
        rp_copy_text(query.player, sizeof query.player, "ada");
        rp_copy_text(query.name_part, sizeof query.name_part, parts[i % RP_COUNT(parts)]);
        const int with_own = check_two_pages(query, &random);
        query.opponents_only = true;
        narrowed += check_two_pages(query, &random) < with_own;
    }
    assert_int_equal(narrowed, 16);
}

static void leaderboards_equal_brute_force(void **state) {
    (void)state;
    check_leaderboard("most");
    check_leaderboard("quickest");
}

static json_t *read_board(rp_board_query query, rp_board_cursor *next) {
    json_t *entries;
    query.game_version = rp_archive_catalog(place.archive)->game_versions;
    query.mode = "most";
    assert_int_equal(rp_archive_leaderboard(place.archive, &query, &entries, next, &(rp_error){""}),
                     RP_FOUND);
    return entries;
}

/// Returns how many entries the board has.
static size_t check_pages_of_board(void) {
    json_t *whole = population_board(place.archive, "most", COUNT), *paged = json_array();
    rp_board_cursor next = {0};
    do {
        json_t *page = read_board((rp_board_query){.limit = 7, .from = next}, &next);
        json_array_extend(paged, page);
        json_decref(page);
    } while (next.match);
    assert_true(json_equal(whole, paged));
    size_t count = json_array_size(whole);
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(whole, i);
        const char *name = rp_member_text(entry, "name");
        json_t *page = read_board((rp_board_query){.limit = 5, .around = name}, &next);
        assert_true(json_equal(json_array_get(page, (size_t)rp_min(i, 2)), entry));
        assert_int_equal(place_of(name, "most"), i + 1);
        json_decref(page);
    }
    json_decref(whole);
    json_decref(paged);
    return count;
}

static void a_player_has_the_same_place_on_every_page_with_and_without_bans(void **state) {
    (void)state;
    rp_error error;
    bool owned;
    size_t count = check_pages_of_board();
    assert_true(count > 512); // So that it has several blocks.
    json_t *entries = population_board(place.archive, "most", COUNT);
    for (size_t i = 0; i < 10; i++) {
        const char *name = rp_member_text(json_array_get(entries, i * 50), "name");
        assert_true(rp_archive_ban(place.archive, name, RP_FOREVER, &owned, &error));
        assert_int_equal(place_of(name, "most"), 0);
    }
    assert_int_equal(check_pages_of_board(), count - 10);
    for (size_t i = 0; i < 10; i++) {
        const char *name = rp_member_text(json_array_get(entries, i * 50), "name");
        assert_true(rp_archive_unban(place.archive, name, &error));
    }
    json_decref(entries);
}

static int count_step(void *steps) {
    ++*(int64_t *)steps;
    return 0;
}

static int forbid_replays(void *context, int action, const char *table, const char *column,
                          const char *database, const char *trigger) {
    (void)context, (void)column, (void)database, (void)trigger;
    return action == SQLITE_READ && strcmp(table, "parts") == 0 ? SQLITE_DENY : SQLITE_OK;
}

static void no_page_scans_the_table_or_reads_a_replay(void **state) {
    (void)state;
    rp_error error;
    int64_t steps = 0;
    rp_db *db = rp_db_open(place.database.text, RP_DB_READ, &error);
    sqlite3_set_authorizer(db->handle, forbid_replays, NULL);
    sqlite3_progress_handler(db->handle, 1, count_step, &steps);
    rp_rows all = rp_db_query(
        db, "SELECT started_at, score, ticks, match, kind FROM listings LIMIT ?", rp_int(COUNT));
    while (rp_rows_next(all)) {
    }
    const int64_t scan = steps;

    rp_random random = {2};
    for (int i = 0; i < 300; i++) {
        rp_query query = random_query(&random, 1);
        const known *deep = &matches[rp_random_below(&random, COUNT)];
        if (i % 2) query.after = (rp_sort_key){deep->figures[query.sort], deep->key};
        query.limit = 10;
        rp_page page = {0};
        steps = 0;
        rp_search(db, &query, &page);
        rp_buffer_free(&page.text);
        assert_in_range(steps, 1, scan / 2);
    }
    steps = 0;
    rp_board_query board = {rp_archive_catalog(place.archive)->game_versions, "most", 10};
    json_decref(rp_board_page(db, &board, &(rp_board_cursor){0}));
    assert_in_range(steps, 1, scan / 50);
    steps = 0;
    json_decref(rp_player_standings(db, rp_archive_catalog(place.archive), "x"));
    assert_in_range(steps, 1, scan / 5);
    assert_true(rp_db_finish(db, &error));
    rp_db_close(db);
}

static void deleted_matches_leave_the_lists_and_the_next_best_ranks(void **state) {
    (void)state;
    for (int i = 0; i < COUNT; i += 41) {
        assert_true(rp_archive_delete(place.archive, rp_member_text(matches[i].object, "id"),
                                      &(rp_error){""}));
        matches[i].removed = true;
    }
    check_random_queries(3, 100);
    check_leaderboard("most");
    check_leaderboard("quickest");
}

static void pruning_takes_old_matches_and_leaves_the_leaderboards(void **state) {
    (void)state;
    const int64_t before = POPULATION_START + POPULATION_SPAN / 4;
    rp_error error;
    rp_pruning pruning = {0};
    while (!pruning.done) assert_true(rp_archive_prune(place.archive, before, &pruning, &error));
    check_leaderboard("most"); // As they were with all the matches.
    check_leaderboard("quickest");

    int removed = 0, old_kept = 0;
    for (known *match = matches; match < matches + COUNT; match++) {
        rp_buffer text = {0};
        bool kept = rp_archive_object(place.archive, rp_member_text(match->object, "id"), &text,
                                      &error) == RP_FOUND;
        bool old = match->figures[RP_STARTED_AT] <= before;
        rp_buffer_free(&text);
        if (match->removed) continue;
        assert_true(kept || old);
        assert_true(!kept || !old || json_is_true(json_object_get(match->object, "ranked")));
        match->removed = !kept;
        removed += !kept;
        old_kept += kept && old;
    }
    assert_int_equal(pruning.removed, removed);
    assert_true(removed > COUNT / 10 && old_kept > 0);
    check_random_queries(4, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_and_sort_equals_brute_force),
        cmocka_unit_test(a_part_of_a_name_narrows_a_players_matches),
        cmocka_unit_test(a_search_for_opponents_passes_over_the_players_own_name),
        cmocka_unit_test(leaderboards_equal_brute_force),
        cmocka_unit_test(a_player_has_the_same_place_on_every_page_with_and_without_bans),
        cmocka_unit_test(no_page_scans_the_table_or_reads_a_replay),
        cmocka_unit_test(deleted_matches_leave_the_lists_and_the_next_best_ranks),
        cmocka_unit_test(pruning_takes_old_matches_and_leaves_the_leaderboards),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
