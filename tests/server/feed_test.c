#include "feed/follower.h"
#include "support/testing.h"

static rp_bytes text(const char *characters, size_t size) {
    return (rp_bytes){(const uint8_t *)characters, size};
}

static void a_reader_gets_any_part_and_keeps_the_match_past_its_end(void **state) {
    (void)state;
    rp_feed *feed = rp_feed_create();
    rp_buffer bytes = {0};
    assert_null(rp_feed_open(feed, "b"));
    rp_feed_publish(feed, "b", text("head", 4), 0, false);
    rp_feed_publish(feed, "a", text("other", 5), 9, false);
    rp_feed_reader *reader = rp_feed_open(feed, "b");
    rp_feed_publish(feed, "b", text("tail", 4), 6, true);
    assert_null(rp_feed_open(feed, "b"));

    rp_feed_progress progress = rp_feed_read(reader, 2, 4, &bytes);
    assert_true(progress.size == 8 && progress.tick == 6 && progress.ended);
    rp_feed_read(reader, 100, 4, &bytes);
    assert_int_equal(bytes.size, 4);
    assert_memory_equal(bytes.data, "adta", 4);
    rp_feed_close(reader);
    rp_buffer_free(&bytes);
    rp_feed_destroy(feed);
}

static void spectators_are_counted_and_downloads_are_not(void **state) {
    (void)state;
    rp_feed *feed = rp_feed_create();
    rp_feed_publish(feed, "a", text("head", 4), 0, false);
    rp_feed_reader *spectator = rp_feed_open(feed, "a"),
                   *download = rp_feed_open_uncounted(feed, "a");
    assert_int_equal(rp_feed_spectators(feed, "a"), 1);
    rp_feed_close(download);
    assert_int_equal(rp_feed_spectators(feed, "a"), 1);
    rp_feed_close(spectator);
    assert_int_equal(rp_feed_spectators(feed, "a"), 0);
    rp_feed_destroy(feed);
}

static void a_follower_finishes_one_update_before_it_begins_the_next(void **state) {
    (void)state;
    const rp_feed_progress early = {10, 1}, later = {12, 2}, quiet = {12, 3}, end = {12, 3, true};
    rp_follower follower = {2};
    assert_true(rp_follower_advance(&follower, rp_follower_limit(&follower, 6), early));
    assert_true(rp_follower_is_mid_update(&follower));
    assert_int_equal(rp_follower_limit(&follower, 6), 2);
    assert_true(rp_follower_advance(&follower, 2, later));
    assert_true(!rp_follower_is_mid_update(&follower) && follower.update.tick == early.tick);

    assert_true(rp_follower_advance(&follower, 2, later));
    assert_false(rp_follower_advance(&follower, 0, later));
    assert_true(rp_follower_advance(&follower, 0, quiet));
    assert_false(rp_follower_is_done(&follower));
    assert_true(rp_follower_advance(&follower, 0, end));
    assert_true(rp_follower_is_done(&follower));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_gets_any_part_and_keeps_the_match_past_its_end),
        cmocka_unit_test(spectators_are_counted_and_downloads_are_not),
        cmocka_unit_test(a_follower_finishes_one_update_before_it_begins_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
