#include "fixture.h"

#include <pthread.h>

typedef struct relay {
    rp_bus *bus;
    rp_event_kind emits;
    pthread_t thread;
    int heard;
} relay;

static void pass_on(void *component, const rp_event *event) {
    relay *self = component;
    self->thread = pthread_self();
    self->heard++;
    rp_emit(self->bus, self->emits, event->data, event->size);
}

static void say_last_words(void *component) {
    relay *self = component;
    rp_emit(self->bus, self->emits, &(int){-1}, sizeof(int));
}

static void a_component_gets_only_what_it_observes_on_its_managers_thread(void **state) {
    fixture *f = *state;
    relay cues = {f->bus, RP_EVENT_MARKS}, queries = {f->bus, RP_EVENT_ROOMS};
    rp_manager *manager = rp_bus_add_manager(f->bus, RP_OWN_THREAD);
    rp_manager_add(manager, (rp_component){&cues, RP_ON(VIEWER_COMMAND), pass_on});
    rp_manager_add(manager, (rp_component){&queries, RP_ON(QUERY), pass_on});
    fixture_start(f);

    for (int i = 1; i <= 1000; i++) RP_EMIT(f->bus, VIEWER_COMMAND, &i);
    WAIT_UNTIL(f, f->counts[RP_EVENT_MARKS] == 1000);
    fixture_close_bus(f);
    assert_int_equal(*LATEST(f, MARKS, int), 1000);
    assert_int_equal(queries.heard, 0);
    assert_false(pthread_equal(cues.thread, pthread_self()));
}

static void dismissing_loses_nothing_that_an_earlier_manager_emits(void **state) {
    fixture *f = *state;
    relay first = {f->bus, RP_EVENT_LOG}, second = {f->bus, RP_EVENT_LOADED};
    rp_manager_add(
        rp_bus_add_manager(f->bus, RP_OWN_THREAD),
        (rp_component){&first, RP_ON(VIEWER_COMMAND), pass_on, .finish = say_last_words});
    rp_manager_add(rp_bus_add_manager(f->bus, RP_OWN_THREAD),
                   (rp_component){&second, RP_ON(LOG), pass_on});
    fixture_start(f);

    for (int i = 0; i < 100; i++) RP_EMIT(f->bus, VIEWER_COMMAND, &i);
    fixture_close_bus(f);
    assert_int_equal(f->counts[RP_EVENT_LOADED], 101);
    assert_int_equal(*LATEST(f, LOADED, int), -1);
}

static void a_stalled_main_thread_gets_only_the_newest_frame(void **state) {
    fixture *f = *state;
    fixture_start(f);
    for (int i = 1; i <= 50; i++) RP_EMIT(f->bus, FRAME, &(rp_frame){.made_at = i});
    fixture_pump(f);
    assert_int_equal(f->counts[RP_EVENT_FRAME], 1);
    assert_int_equal(LATEST(f, FRAME, rp_frame)->made_at, 50);
}

static int steps_by(rp_timer *timer, rp_time from, rp_time to, rp_time frame_time) {
    int steps = 0;
    for (rp_time now = from; now <= to; now += frame_time) {
        while (rp_timer_step(timer, now)) steps++;
        if (now > from) rp_timer_count_frame(timer, now);
    }
    return steps;
}

static void updates_keep_their_rate_whatever_the_frame_rate(void **state) {
    (void)state;
    const int frame_rates[] = {2, 25, 50, 125, 1000};
    for (int i = 0; i < RP_COUNT(frame_rates); i++) {
        rp_timer timer = rp_timer_start(60, 0);
        assert_int_equal(steps_by(&timer, 0, 100 * RP_SECOND, RP_SECOND / frame_rates[i]), 6000);
        assert_int_equal(timer.elapsed, 100 * RP_SECOND);
        assert_float_equal(timer.fps, frame_rates[i], 0.01);
    }
}

static void a_computers_sleep_is_not_caught_up_with(void **state) {
    (void)state;
    rp_timer timer = rp_timer_start(60, 0);
    assert_int_equal(steps_by(&timer, 3600 * RP_SECOND, 3601 * RP_SECOND, RP_SECOND / 10), 61);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_component_gets_only_what_it_observes_on_its_managers_thread),
        FIXTURE_TEST(dismissing_loses_nothing_that_an_earlier_manager_emits),
        FIXTURE_TEST(a_stalled_main_thread_gets_only_the_newest_frame),
        cmocka_unit_test(updates_keep_their_rate_whatever_the_frame_rate),
        cmocka_unit_test(a_computers_sleep_is_not_caught_up_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
