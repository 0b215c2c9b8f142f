#include "archive/read.h"
#include "http/limiter.h"
#include "population.h"
#include "support/testing.h"

/// One connection that makes a request of this cost, and closes. Returns whether it was allowed.
static bool request_from(rp_limiter *limiter, int number, int cost) {
    char address[INET6_ADDRSTRLEN];
    snprintf(address, sizeof address, "2001:db8:%x:%x::1", 0x1000 + number / 0x1000,
             0x1000 + number % 0x1000);
    rp_address_usage *usage = rp_limiter_enter(limiter, address, 0, &(int){0});
    bool allowed = rp_limiter_allows(limiter, usage, cost, 0);
    rp_limiter_leave(limiter, usage);
    return allowed;
}

static void only_so_many_addresses_are_remembered(void **state) {
    (void)state;
    enum { REMEMBERED = 65536, WHOLE_BURST = 20 };
    rp_limiter *limiter = rp_limiter_create(1);
    for (int i = 0; i <= REMEMBERED; i++) assert_true(request_from(limiter, i, WHOLE_BURST));
    assert_false(request_from(limiter, REMEMBERED - 1, 1));
    assert_true(request_from(limiter, REMEMBERED, 1));
    rp_limiter_destroy(limiter);
}

static void a_slow_reader_lets_go_of_a_match_that_has_ended(void **state) {
    (void)state;
    site self;
    site_open(&self, NULL);
    json_t *object = population_object(0, 1);
    const char *id = json_string_value(json_object_get(object, "id"));
    rp_replay_reader source;
    rp_buffer bytes = {0};
    rp_error error;
    rp_feed_publish(self.feed, id, (rp_bytes){0}, 0, false);
    assert_int_equal(rp_replay_reader_open(&source, self.archive, id, true, &error), RP_FOUND);
    assert_true(rp_replay_reader_read(&source, 0, 0, &bytes, &error));
    assert_non_null(source.live);

    population_store(self.archive, 1);
    rp_feed_publish(self.feed, id, (rp_bytes){0}, 1, true);
    assert_true(rp_replay_reader_read(&source, 0, 0, &bytes, &error));
    assert_true(rp_replay_reader_read(&source, 0, 1, &bytes, &error));
    assert_null(source.live);
    assert_int_equal(bytes.size, 1);
    rp_buffer_free(&bytes);
    json_decref(object);
    site_close(&self);
    site_remove(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_so_many_addresses_are_remembered),
        cmocka_unit_test(a_slow_reader_lets_go_of_a_match_that_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
