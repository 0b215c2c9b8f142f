// Offline play with its recorder, and playback, on their real threads.
#include "core/descriptor.h"
#include "fixture.h"
#include "format/replay_file.h"
#include "managers/recorder.h"

#include <signal.h>
#include <sys/resource.h>

enum { FIRE = 4, SHOTS = 0 };

typedef struct session {
    rp_buffer replay;
    rp_path file;
} session;

static rp_header arena(int seats, int seconds) {
    rp_header header = test_header(test_game("arena"), NULL, seats, 7);
    header.rules.options[0] = seconds;
    return header;
}

static const rp_frame *frame_of(const fixture *f) {
    static const rp_frame none;
    return LATEST(f, FRAME, rp_frame) ? LATEST(f, FRAME, rp_frame) : &none;
}

static uint32_t tick_of(const fixture *f) {
    return frame_of(f)->snapshot.match.tick;
}

static void play(fixture *f, session *played, rp_offline_config config) {
    config.game = test_game("arena");
    config.replay = &played->replay;
    rp_add_offline_match(rp_bus_add_manager(f->bus, RP_OWN_THREAD), config);
    rp_add_recorder(f->bus, &played->file);
    fixture_start(f);
    WAIT_UNTIL(f, LATEST(f, FRAME, rp_frame));
}

static void play_afresh(fixture *f, session *played, int seconds) {
    rp_header header = arena(1, seconds);
    play(f, played, (rp_offline_config){.header = &header});
}

static void tap_fire(fixture *f, int times) {
    for (int i = 0; i < 2 * times; i++)
        RP_EMIT(f->bus, CONTROL, (&(rp_control_event){0, FIRE, i % 2 == 0}));
}

static int shots_in(const rp_match *match) {
    rp_report report;
    rp_match_report(match, &report);
    return report.columns[SHOTS];
}

static void assert_saved(const session *played, rp_status status, int shots) {
    rp_replay_file saved;
    rp_match match = {0};
    rp_error error;
    if (!rp_replay_file_open(&saved, played->file.text, test_library(), &error) ||
        !rp_replay_run(rp_buffer_bytes(&saved.bytes), &saved.outline, saved.game, &match, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(saved.outline.status, status);
    assert_int_equal(shots_in(&match), shots);
    rp_match_free(&match);
    rp_replay_file_close(&saved);
}

static void taps_shorter_than_a_tick_count_even_just_before_leaving(void **state) {
    fixture *f = *state;
    session played = {0};
    play_afresh(f, &played, 3600);
    tap_fire(f, 3);
    fixture_close_bus(f);
    assert_saved(&played, RP_STATUS_ABANDONED, 3);
    rp_buffer_free(&played.replay);
}

static void a_match_that_was_left_goes_on_in_its_file_until_it_is_finished(void **state) {
    fixture *f = *state;
    session played = {0};
    rp_path unfinished;
    rp_header header = arena(1, 1);
    play(f, &played, (rp_offline_config){.header = &header, .paused = true});
    tap_fire(f, 2);
    fixture_close_bus(f);
    assert_true(rp_find_unfinished("arena", &unfinished));
    assert_string_equal(unfinished.text, played.file.text);

    play(f, &played, (rp_offline_config){.beginning = RP_BEGIN_CONTINUED, .paused = true});
    assert_int_equal(shots_in(&frame_of(f)->snapshot.match), 2);
    tap_fire(f, 1);
    RP_EMIT(f->bus, PAUSE, &(bool){false});
    WAIT_UNTIL(f, frame_of(f)->ended);
    fixture_close_bus(f);
    assert_string_equal(unfinished.text, played.file.text);
    assert_saved(&played, RP_STATUS_FINISHED, 3);
    assert_false(rp_find_unfinished("arena", &unfinished));
    rp_buffer_free(&played.replay);
}

static void after_a_crash_the_last_recorded_move_is_played(void **state) {
    fixture *f = *state;
    rp_header header = arena(1, 3600);
    rp_recording crashed;
    assert_true(rp_recording_start(&crashed, test_game("arena"), &header, &(rp_error){""}));
    for (int i = 0; i < 40; i++) rp_recording_step(&crashed);
    rp_recording_set_input(&crashed, 0, &(rp_input){.held = 1U << FIRE});
    session played = {0};
    rp_buffer_append(&played.replay, crashed.file.data, crashed.file.size);

    play(f, &played, (rp_offline_config){.beginning = RP_BEGIN_CONTINUED, .paused = true});
    assert_int_equal(tick_of(f), 41);
    assert_int_equal(shots_in(&frame_of(f)->snapshot.match), 1);
    fixture_close_bus(f);
    rp_buffer_free(&played.replay);
    rp_recording_free(&crashed);
}

static void the_match_goes_on_while_the_main_thread_is_away(void **state) {
    fixture *f = *state;
    session played = {0};
    play_afresh(f, &played, 1);
    rp_status status = RP_STATUS_LIVE;
    for (int tries = 0; status != RP_STATUS_FINISHED; fixture_wait(&tries)) { // With no pumping.
        rp_path path;
        rp_replay_file saved = {0};
        rp_error error;
        if (rp_find_unfinished("arena", &path) &&
            rp_replay_file_open(&saved, path.text, test_library(), &error)) {
            status = saved.outline.status;
        }
        rp_replay_file_close(&saved);
    }
    fixture_close_bus(f);
    assert_int_equal(tick_of(f), 60);
    rp_buffer_free(&played.replay);
}

static void a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room(void **state) {
    fixture *f = *state;
    session played = {0};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    play_afresh(f, &played, 3600);
    tap_fire(f, 2);
    WAIT_UNTIL(f, f->display.notices.count);
    uint32_t reported_at = tick_of(f);
    WAIT_UNTIL(f, tick_of(f) > reported_at);
    setrlimit(RLIMIT_FSIZE, &usual);
    fixture_close_bus(f);
    assert_contains(f->display.notices.items[0].words.message, "not being saved: cannot write");
    assert_saved(&played, RP_STATUS_ABANDONED, 2);
    rp_buffer_free(&played.replay);
}

static void a_ghost_is_the_best_player_of_its_replay_at_the_same_tick(void **state) {
    fixture *f = *state;
    rp_header header = arena(8, 60);
    rp_recording ghost = test_bot_match(test_game("arena"), &header, UINT32_MAX);
    rp_report report;
    rp_match_report(&ghost.match, &report);
    session played = {0};
    header = arena(1, 3600);
    play(f, &played, (rp_offline_config){.header = &header, .ghost = rp_buffer_bytes(&ghost.file)});
    WAIT_UNTIL(f, tick_of(f) > 5);
    assert_int_equal(frame_of(f)->ghost.match.tick, tick_of(f));
    assert_int_not_equal(report.seats[0].place, 1);
    assert_int_equal(report.seats[frame_of(f)->ghost.view.follow].place, 1);
    fixture_close_bus(f);
    rp_buffer_free(&played.replay);
    rp_recording_free(&ghost);
}

static void command(fixture *f, rp_viewer_command_kind kind, int direction, int times) {
    while (times--) RP_EMIT(f->bus, VIEWER_COMMAND, (&(rp_viewer_command){kind, direction, 0.5F}));
}

/// The tick of the first mark on the scrub bar after `tick`, or 0.
static uint32_t mark_after(const fixture *f, uint32_t tick) {
    const rp_event *emitted = f->latest[RP_EVENT_MARKS];
    for (size_t i = 0; emitted && i < emitted->size / sizeof(rp_mark); i++) {
        const rp_mark *mark = (const rp_mark *)emitted->data + i;
        if (mark->tick > tick) return mark->tick;
    }
    return 0;
}

static void playback_seeks_steps_and_speeds_up_to_the_recorded_end(void **state) {
    fixture *f = *state;
    rp_header header = arena(16, 30);
    rp_recording match = test_bot_match(test_game("arena"), &header, UINT32_MAX);
    rp_add_playback(rp_bus_add_manager(f->bus, RP_OWN_THREAD),
                    (rp_playback_config){test_game("arena"), rp_buffer_bytes(&match.file),
                                         .start = {77, true, RP_FOLLOW_ALL}});
    fixture_start(f);
    WAIT_UNTIL(f, tick_of(f) == 77 && mark_after(f, 898 + 60));
    command(f, RP_VIEWER_SEEK, 0, 1);
    WAIT_UNTIL(f, tick_of(f) == 900);
    command(f, RP_VIEWER_STEP, -1, 3);
    command(f, RP_VIEWER_STEP, 1, 1);
    command(f, RP_VIEWER_FOLLOW, -1, 1);
    WAIT_UNTIL(f, frame_of(f)->snapshot.view.follow == 15);
    assert_int_equal(tick_of(f), 898);

    command(f, RP_VIEWER_MARK, 1, 1);
    WAIT_UNTIL(f, tick_of(f) > 898);
    assert_int_equal(tick_of(f), mark_after(f, 898 + 60) - 60);

    command(f, RP_VIEWER_SPEED, -1, 9);
    WAIT_UNTIL(f, frame_of(f)->playhead.speed == 0.25F);
    command(f, RP_VIEWER_SPEED, 1, 9);
    command(f, RP_VIEWER_PLAY_OR_PAUSE, 0, 1);
    WAIT_UNTIL(f, tick_of(f) == 1800 && frame_of(f)->playhead.paused);
    assert_true(frame_of(f)->playhead.speed == 32);
    assert_int_equal(rp_match_hash(&frame_of(f)->snapshot.match), rp_match_hash(&match.match));
    fixture_close_bus(f);
    rp_recording_free(&match);
}

static void begin_unmarked(void *state, const rp_setup *setup) {
    (void)setup;
    *(rp_marks *)state = (rp_marks){0};
}

static bool mark_often(void *state, const rp_input *inputs, uint32_t tick) {
    (void)inputs;
    if (tick % 16 == 0) rp_add_mark(state, tick, 0, 0);
    return true;
}

static void report_marks(const void *state, rp_report *report) {
    report->marks = *(const rp_marks *)state;
}

static void a_long_seek_can_be_called_off_and_its_marks_stay_few(void **state) {
    fixture *f = *state;
    rp_game game = *test_game("arena");
    game.state_size = sizeof(rp_marks);
    game.init = begin_unmarked;
    game.update = mark_often;
    game.report = report_marks;
    game.bot = NULL;
    rp_header header = arena(1, 1);
    rp_recording match = test_bot_match(&game, &header, 2000000);
    rp_add_playback(rp_bus_add_manager(f->bus, RP_MAIN_THREAD),
                    (rp_playback_config){&game, rp_buffer_bytes(&match.file),
                                         .start = {match.match.tick, true, RP_FOLLOW_ALL}});
    fixture_start(f);
    WAIT_UNTIL(f, LATEST(f, FRAME, rp_frame));
    assert_true(frame_of(f)->playhead.seeking);
    RP_EMIT(f->bus, VIEWER_COMMAND, (&(rp_viewer_command){RP_VIEWER_SEEK, .fraction = 0.001F}));
    WAIT_UNTIL(f, !frame_of(f)->playhead.seeking);
    assert_int_equal(tick_of(f), 2000);

    command(f, RP_VIEWER_LIVE, 0, 1);
    WAIT_UNTIL(f, tick_of(f) == match.match.tick && mark_after(f, match.match.tick / 100 * 99));
    size_t emitted = f->latest[RP_EVENT_MARKS]->size / sizeof(rp_mark);
    assert_in_range(emitted, 1000, 1024);
    fixture_close_bus(f);
    rp_recording_free(&match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(taps_shorter_than_a_tick_count_even_just_before_leaving),
        FIXTURE_TEST(a_match_that_was_left_goes_on_in_its_file_until_it_is_finished),
        FIXTURE_TEST(after_a_crash_the_last_recorded_move_is_played),
        FIXTURE_TEST(the_match_goes_on_while_the_main_thread_is_away),
        FIXTURE_TEST(a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room),
        FIXTURE_TEST(a_ghost_is_the_best_player_of_its_replay_at_the_same_tick),
        FIXTURE_TEST(playback_seeks_steps_and_speeds_up_to_the_recorded_end),
        FIXTURE_TEST(a_long_seek_can_be_called_off_and_its_marks_stay_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
