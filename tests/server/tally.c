// A game with next to no rules, for testing the server: each tap scores. BUILD picks how it has
// been changed.
#include <reprise/reprise.h>
#include <unistd.h>

enum { first, retitled, rules_changed, report_changed, crashing, second_version, built = BUILD };
enum { MOST, QUICKEST };
enum { SEATS = 4, TAPS_TO_FINISH = 3, CHANGE_TICK = 400, CRASH_TICK = 45, HANGING_LENGTH = 13 };

RP_STATE_BEGIN
typedef struct tally {
    int32_t mode, length, ticks;
    int32_t taps[SEATS];
} tally;
RP_STATE_END

static void init(void *state, const rp_setup *setup) {
    tally *world = state;
    world->mode = setup->mode;
    world->length = setup->options[0];
    for (int seat = setup->seat_count; seat < SEATS; seat++) world->taps[seat] = -1;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    tally *world = state;
    if (built == crashing && world->mode == QUICKEST && tick == CRASH_TICK) __builtin_trap();
#ifndef __wasm__
    while (built == crashing && world->length == HANGING_LENGTH) pause();
#endif
    for (int seat = 0; seat < SEATS && world->taps[seat] >= 0; seat++) {
        int worth = built == rules_changed && tick >= CHANGE_TICK ? 2 : 1;
        world->taps[seat] += rp_pressed(&inputs[seat], 0) * worth;
    }
    bool raced = world->mode == QUICKEST && world->taps[0] >= TAPS_TO_FINISH;
    return ++world->ticks < world->length && !raced;
}

static void report(const void *state, rp_report *results) {
    const tally *world = state;
    for (int seat = 0; seat < SEATS; seat++) {
        results->seats[seat].score = world->taps[seat] * (built == report_changed ? 10 : 1);
    }
    results->columns[0] = world->ticks;
}

/// Taps twice a second.
static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)seat, (void)memory;
    rp_hold(input, 0, ((const tally *)state)->ticks % 30 >= 25);
}

static const rp_control controls[] = {{"tap", RP_BUTTON, .keys = "Space"}};
static const rp_mode modes[] = {
    [MOST] = {"most", "Most taps"},
    [QUICKEST] = {"quickest", "Three taps", .ranked_by = "time", .lowest_wins = true},
};
static const rp_option options[] = {{"ticks", "Length", .preset = 90, .min = 1, .max = 6000000}};
static const rp_column columns[] = {{"time", "Time", RP_UNIT_TICKS}};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "tally",
    .title = built == retitled ? "Tally ho" : "Tally",
    .version = built == second_version ? 2 : 1,
    .min_seats = 1,
    .max_seats = SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .state_size = sizeof(tally),
    .init = init,
    .update = update,
    .report = report,
    .bot = bot,
};
