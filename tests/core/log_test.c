#include "support/testing.h"

#include <reprise/random.h>

static void changes_of_any_layout_and_gap_read_back_as_written(void **state) {
    (void)state;
    rp_random random = {1};
    for (int round = 0; round < 200; round++) {
        rp_layout layout = {.seat_count = rp_random_between(&random, 1, RP_MAX_SEATS)};
        layout.control_count = rp_random_between(&random, 1, RP_MAX_CONTROLS);
        layout.valued_controls = (uint32_t)rp_random_next(&random);
        rp_change changes[100];
        rp_buffer log = {0};
        uint32_t last_tick = 0;
        for (rp_change *change = changes; change < changes + RP_COUNT(changes); change++) {
            int32_t widest_gap = 1 << rp_random_below(&random, 20);
            change->tick = last_tick + rp_random_below(&random, widest_gap);
            change->seat = rp_random_below(&random, layout.seat_count);
            change->control = rp_random_below(&random, layout.control_count);
            bool valued = layout.valued_controls >> change->control & 1;
            change->delta = valued ? (int32_t)rp_random_next(&random) >> round % 32 : 0;
            rp_log_write_change(&log, &layout, &last_tick, *change);
        }
        rp_log_cursor cursor = {0};
        rp_record record;
        for (rp_change *change = changes; change < changes + RP_COUNT(changes); change++) {
            assert_int_equal(rp_log_read(rp_buffer_bytes(&log), &layout, &cursor, &record),
                             RP_WIRE_OK);
            assert_true(record.tick == change->tick && record.seat == change->seat &&
                        record.control == change->control && record.delta == change->delta);
        }
        assert_int_equal(cursor.offset, log.size);
        rp_buffer_free(&log);
    }
}

static void a_button_change_among_four_players_takes_one_byte(void **state) {
    (void)state;
    const rp_layout layout = {.seat_count = 4, .control_count = 6};
    rp_buffer log = {0};
    uint32_t last_tick = 100;
    rp_log_write_change(&log, &layout, &last_tick, (rp_change){109, 3, 5});
    assert_int_equal(log.size, 1);
    assert_int_equal(log.data[0], (9 * 4 + 3) * 6 + 5);
    rp_buffer_free(&log);
}

static void an_unknown_record_is_skipped_only_if_it_says_it_may_be(void **state) {
    (void)state;
    const rp_layout layout = {.seat_count = 1, .control_count = 1};
    const uint8_t skippable[] = {255, 7, 40, 2, 'h', 'i'}, required[] = {255, 7, 41, 2, 'h', 'i'};
    rp_log_cursor cursor = {0};
    rp_record record;
    assert_int_equal(rp_log_read((rp_bytes){required, 6}, &layout, &cursor, &record),
                     RP_WIRE_INVALID);
    assert_int_equal(rp_log_read((rp_bytes){skippable, 5}, &layout, &cursor, &record),
                     RP_WIRE_SHORT);
    assert_int_equal(rp_log_read((rp_bytes){skippable, 6}, &layout, &cursor, &record), RP_WIRE_OK);
    assert_true(record.type == RP_RECORD_SKIPPED && cursor.tick == 7 && cursor.offset == 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_of_any_layout_and_gap_read_back_as_written),
        cmocka_unit_test(a_button_change_among_four_players_takes_one_byte),
        cmocka_unit_test(an_unknown_record_is_skipped_only_if_it_says_it_may_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
