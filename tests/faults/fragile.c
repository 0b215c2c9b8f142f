// A game that scores a point a tick. Built with FAULTY, it goes wrong in the way that its option
// chooses.
#include <reprise/reprise.h>
#include <stdlib.h>
#include <time.h>

enum { NONE, INIT, POINTER, OVERRUN, STACK, ABORT, GLOBAL, LOOP, SLEEP, SLOW, REPORT };
static const char *const faults[] = {"none",   "init", "pointer", "overrun", "stack", "abort",
                                     "global", "loop", "sleep",   "slow",    "report"};
enum { FAULT_TICK = 100 };

typedef struct fragile {
    int32_t fault, length, score;
} fragile;

#if defined(FAULTY) && !defined(__wasm__)
static volatile int global;
static int *volatile nowhere;

static int recurse(int depth) { // NOLINT(misc-no-recursion)
    volatile char frame[256] = {0};
    return global ? 0 : recurse(depth + 1) + frame[depth % 256];
}

static int64_t milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void go_wrong(int fault, void *state) {
    if (fault == POINTER) *nowhere = 1;
    if (fault == OVERRUN) {
        for (volatile char *byte = state;; byte++) *byte = 7;
    }
    if (fault == STACK) recurse(0);
    if (fault == ABORT) abort();
    if (fault == GLOBAL) global = 0;
    while (fault == LOOP && !global) continue;
    while (fault == SLEEP && !global) nanosleep(&(struct timespec){60}, NULL);
    for (int64_t end = milliseconds() + 20; fault == SLOW && milliseconds() < end;) continue;
}
#else
static void go_wrong(int fault, void *state) {
    (void)fault, (void)state;
}
#endif

static void init(void *state, const rp_setup *setup) {
    fragile *world = state;
    *world = (fragile){.fault = setup->options[0], .length = setup->options[1]};
    if (world->fault == INIT) go_wrong(POINTER, state);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    (void)inputs;
    fragile *world = state;
    world->score += 1000; // So that an update that is cut short shows.
    if (tick >= FAULT_TICK) go_wrong(world->fault, state);
    world->score -= 999;
    return world->score < world->length;
}

static void report(const void *state, rp_report *results) {
    const fragile *world = state;
    if (world->fault == REPORT && world->score >= FAULT_TICK) go_wrong(POINTER, NULL);
    results->seats[0].score = world->score;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)seat, (void)memory;
    rp_hold(input, 0, ((const fragile *)state)->score % 20 >= 10);
}

static const rp_control controls[] = {{"tap", RP_BUTTON, .keys = "Space"}};
static const rp_mode modes[] = {{"plain", "Plain"}};
static const rp_option options[] = {
    {"fault", "Fault", .choices = RP_LIST(faults)},
    {"ticks", "Length", .preset = 3600, .min = 1, .max = 1000000},
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "fragile",
    .title = "Fragile",
    .version = 1,
    .min_seats = 1,
    .max_seats = 2,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .state_size = sizeof(fragile),
    .init = init,
    .update = update,
    .report = report,
    .bot = bot,
};
