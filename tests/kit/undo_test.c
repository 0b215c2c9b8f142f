#include "kit/undo.h"
#include "support/testing.h"

#include <string.h>

typedef struct ledger {
    int32_t total;
    char note[20];
} ledger;

static void add(rp_undo *history, ledger *self, int32_t amount) {
    RP_UNDO_KEEP(history, self, self->total);
    self->total += amount;
}

static void a_turn_is_taken_back_whole_and_leaves_no_trace(void **state) {
    (void)state;
    const ledger before = {1, "longer than 8 bytes"};
    ledger self = before, copy;
    rp_undo history = {0};
    rp_undo_begin_turn(&history);
    add(&history, &self, 2);
    add(&history, &self, 3);
    RP_UNDO_KEEP(&history, &self, self.note);
    memset(self.note, 'x', sizeof self.note);

    copy = self;
    assert_true(rp_undo_peek(&history, &copy));
    assert_memory_equal(&copy, &before, sizeof before);
    assert_true(rp_undo_turn(&history, &self));
    assert_memory_equal(&self, &before, sizeof before);
    assert_memory_equal(&history, &(rp_undo){0}, sizeof history);
    assert_false(rp_undo_turn(&history, &self));
}

static void a_full_history_forgets_its_oldest_turns_whole(void **state) {
    (void)state;
    ledger self = {0};
    rp_undo history = {0};
    for (int turn = 0; turn < 1000; turn++) {
        rp_undo_begin_turn(&history);
        add(&history, &self, 1);
        add(&history, &self, 9);
    }
    int undone = 0;
    while (rp_undo_turn(&history, &self)) assert_int_equal(self.total, 10 * (1000 - ++undone));
    assert_int_equal(undone, RP_UNDO_ENTRIES / 3);
}

static void a_turn_too_large_to_keep_is_not_half_undone(void **state) {
    (void)state;
    ledger self = {0};
    rp_undo history = {0};
    rp_undo_begin_turn(&history);
    for (int i = 0; i < RP_UNDO_ENTRIES + 5; i++) add(&history, &self, 1);
    assert_false(rp_undo_turn(&history, &self));
    assert_int_equal(self.total, RP_UNDO_ENTRIES + 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_is_taken_back_whole_and_leaves_no_trace),
        cmocka_unit_test(a_full_history_forgets_its_oldest_turns_whole),
        cmocka_unit_test(a_turn_too_large_to_keep_is_not_half_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
