#include "fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

static rp_path write_match(const char *name, uint32_t ticks, uint64_t started_at) {
    rp_header header = test_header(test_game("heights"), NULL, 2, 1);
    header.started_at = started_at;
    rp_recording match = test_bot_match(test_game("heights"), &header, ticks);
    rp_path path = fixture_write_replay(name, rp_buffer_bytes(&match.file));
    rp_recording_free(&match);
    return path;
}

/// As one visit to the replay menu.
static const rp_replay_list *list(fixture *f, rp_replay_query query) {
    rp_add_local_catalog(rp_bus_add_manager(f->bus, RP_OWN_THREAD), test_library());
    fixture_start(f);
    RP_EMIT(f->bus, QUERY, &query);
    WAIT_UNTIL(f, f->latest[RP_EVENT_LISTING] && !LATEST(f, LISTING, rp_replay_list)->provisional);
    fixture_close_bus(f);
    return LATEST(f, LISTING, rp_replay_list);
}

static void assert_order(fixture *f, rp_replay_query query, const char *expected) {
    const rp_replay_list *listing = list(f, query);
    char initials[16] = "";
    for (int i = 0; i < listing->count; i++) initials[i] = listing->entries[i].name[0];
    assert_string_equal(initials, expected);
}

static void replays_are_sorted_and_filtered(void **state) {
    fixture *f = *state;
    assert_order(f, (rp_replay_query){0}, "");
    write_match("a.rpl", 600, 3);
    write_match("b.RPL", 1200, 1);
    write_match("c.rpl", 200, 2);
    write_match("d.txt", 200, 2);
    assert_order(f, (rp_replay_query){0}, "acb");
    assert_order(f, (rp_replay_query){.key = RP_SORT_SCORE}, "bac");
    assert_order(f, (rp_replay_query){.key = RP_SORT_LENGTH, .ascending = true, .game = "heights"},
                 "cab");
    assert_order(f, (rp_replay_query){.game = "lines"}, "");
    const rp_replay_entry *newest = list(f, (rp_replay_query){0})->entries;
    assert_string_equal(newest->players, "p1, p2");
    assert_true(newest->ticks == 600 && newest->score > 0 && newest->can_continue);
}

static void a_bad_file_is_listed_as_what_it_is(void **state) {
    fixture *f = *state;
    rp_header header = test_header(test_game("heights"), NULL, 1, 1);
    header.rules.version = 99;
    rp_buffer file = {0};
    rp_header_write(&file, &header);
    fixture_write_replay("later.rpl", rp_buffer_bytes(&file));
    fixture_write_replay("junk.rpl", (rp_bytes){(const uint8_t *)"junk", 4});
    const rp_replay_list *listing = list(f, (rp_replay_query){0});
    assert_int_equal(listing->count, 2);
    assert_int_equal(listing->entries[0].state, RP_ENTRY_DAMAGED);
    assert_int_equal(listing->entries[1].state, RP_ENTRY_NO_GAME);
    rp_buffer_free(&file);
}

static void a_long_match_is_listed_before_it_has_been_played_through(void **state) {
    fixture *f = *state;
    rp_header header = test_header(test_game("arena"), NULL, 16, 1);
    header.rules.options[0] = 600;
    rp_recording match = test_bot_match(test_game("arena"), &header, UINT32_MAX);
    fixture_write_replay("long.rpl", rp_buffer_bytes(&match.file));
    rp_add_local_catalog(rp_bus_add_manager(f->bus, RP_MAIN_THREAD), test_library());
    fixture_start(f);
    RP_EMIT(f->bus, QUERY, &(rp_replay_query){0});
    WAIT_UNTIL(f, f->latest[RP_EVENT_LISTING]);
    assert_int_equal(LATEST(f, LISTING, rp_replay_list)->entries[0].state, RP_ENTRY_UNREAD);

    WAIT_UNTIL(f, f->latest[RP_EVENT_LISTING] && !LATEST(f, LISTING, rp_replay_list)->provisional);
    const rp_replay_entry *entry = LATEST(f, LISTING, rp_replay_list)->entries;
    rp_results *results = rp_results_of(&match.match);
    assert_int_equal(entry->state, RP_ENTRY_KNOWN);
    assert_int_equal(entry->score, results->score);
    free(results);
    rp_recording_free(&match);
}

static void the_index_spares_a_file_only_until_either_changes(void **state) {
    fixture *f = *state;
    write_match("a.rpl", 300, 1);
    assert_int_equal(list(f, (rp_replay_query){0})->entries[0].ticks, 300);
    rp_path path = write_match("a.rpl", 900, 1), index;
    assert_int_equal(list(f, (rp_replay_query){0})->entries[0].ticks, 900);

    // Spoiled without a trace in its size or time, it shows whether the file is read.
    struct stat status;
    assert_int_equal(stat(path.text, &status), 0);
    uint8_t *zeros = rp_allocate(1, status.st_size);
    fixture_write_replay("a.rpl", (rp_bytes){zeros, status.st_size});
    utimensat(AT_FDCWD, path.text, (struct timespec[]){{status.st_mtime}, {status.st_mtime}}, 0);
    assert_int_equal(list(f, (rp_replay_query){0})->entries[0].state, RP_ENTRY_KNOWN);

    rp_error error;
    assert_true(rp_data_path("replays.index", &index, &error));
    assert_true(rp_file_write(index.text, (rp_bytes){(const uint8_t *)"\1\77junk", 6},
                              RP_FILE_ORDINARY, &error));
    assert_int_equal(list(f, (rp_replay_query){0})->entries[0].state, RP_ENTRY_DAMAGED);
    free(zeros);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(replays_are_sorted_and_filtered),
        FIXTURE_TEST(a_bad_file_is_listed_as_what_it_is),
        FIXTURE_TEST(a_long_match_is_listed_before_it_has_been_played_through),
        FIXTURE_TEST(the_index_spares_a_file_only_until_either_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
