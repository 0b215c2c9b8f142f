// A game with the largest state that the SDK allows, full of noise, so a snapshot is a real
// megabyte.
#include <reprise/reprise.h>

enum { CELLS = RP_MAX_STATE_SIZE / sizeof(uint64_t) - 2 };

RP_STATE_BEGIN
typedef struct vast {
    rp_random random;
    int32_t ticks_left, presses;
    uint64_t cells[CELLS];
} vast;
RP_STATE_END

static void init(void *state, const rp_setup *setup) {
    vast *world = state;
    world->random.state = setup->seed;
    world->ticks_left = setup->options[0] * 20;
    for (int i = 0; i < CELLS; i++) world->cells[i] = rp_random_next(&world->random);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    vast *world = state;
    world->presses += rp_pressed(&inputs[0], 0);
    world->cells[rp_random_below(&world->random, CELLS)] += tick + inputs[0].held;
    return --world->ticks_left > 0;
}

static void report(const void *state, rp_report *results) {
    results->seats[0].score = ((const vast *)state)->presses;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)memory;
    rp_hold(input, 0, (((const vast *)state)->ticks_left + seat) % 10 < 5);
}

static const rp_control controls[] = {{"poke", RP_BUTTON, .keys = "Space"}};
static const rp_mode modes[] = {{"plain", "Plain"}};
static const rp_option options[] = {{"seconds", "Length", .preset = 10, .min = 1, .max = 86400}};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "vast",
    .title = "Vast",
    .version = 1,
    .tick_rate = 20,
    .min_seats = 1,
    .max_seats = 4,
    .drop_in = true,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .state_size = sizeof(vast),
    .init = init,
    .update = update,
    .report = report,
    .bot = bot,
};
