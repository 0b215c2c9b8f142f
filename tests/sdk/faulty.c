// A small game with the fault that FAULT names. Most strike at tick 40, in the field `victim`.
#include <reprise/reprise.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define HAS(fault) (strcmp(FAULT, fault) == 0)

enum { FAULTY_TICK = 40, LAST_TICK = 100 };

typedef struct world {
    uint64_t ticks, victim;
    double share;
} world;

static uint64_t outside;
static volatile int unread; // No state depends on these.
static _Thread_local volatile int unread_by_thread;

static void init(void *state, const rp_setup *setup) {
    (void)state;
    if (HAS("static_setup")) outside = setup->seed;
    if (HAS("same_value")) unread = 0;
    if (HAS("seeded_rand")) srand((unsigned)setup->seed);
}

__attribute__((noinline)) static uint64_t half_set(void) {
    uint32_t halves[2];
    __asm__ volatile("" : : "r"(halves) : "memory"); // As passing it to a function would.
    halves[0] = 1;
    return halves[0] + halves[1]; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

static uint64_t harm(world *self) {
    if (HAS("self_pointer")) return (uintptr_t)&self->ticks;
    if (HAS("table_pointer")) return (uintptr_t)&reprise_game;
    if (HAS("heap_pointer")) return (uintptr_t)malloc(24);
    if (HAS("uninitialised")) return half_set();
    if (HAS("rand") || HAS("seeded_rand")) return (uint64_t)rand();
    if (HAS("clock")) return (uint64_t)time(NULL);
    if (HAS("nan")) self->share /= self->share;
    if (HAS("crash")) abort();
    if (HAS("counter")) unread++;
    if (HAS("thread_counter")) unread_by_thread++;
    while (HAS("hang") && !unread) continue;
    return outside;
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    (void)inputs;
    world *self = state;
    if (HAS("static")) outside++;
    if (++self->ticks == FAULTY_TICK) self->victim = harm(self);
    return tick < LAST_TICK;
}

static void report(const void *state, rp_report *results) {
    results->seats[0].score = (int32_t)((const world *)state)->ticks;
    if (HAS("report_static")) outside++;
    if (HAS("report_counter")) unread++;
}

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    if (HAS("draw_state") && view->tick == FAULTY_TICK) ((world *)state)->victim++;
    if (HAS("draw_static")) outside++;
    if (HAS("draw_clock")) rp_draw_point(scene, (float)(time(NULL) % 100), 0, 0xffffffff);
    rp_draw_point(scene, (float)(rand() % 100), 0, 0xffffffff); // Harmless, as is the count.
    unread++;
}

static const rp_control controls[] = {{"go", RP_BUTTON}};
static const rp_mode modes[] = {{"only", "Only"}};
static const rp_field fields[] = {RP_FIELD(world, victim, RP_FIELD_UNSIGNED),
                                  RP_FIELD(world, share, RP_FIELD_FLOAT)};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = FAULT,
    .title = "Faulty",
    .version = RP_GAME_VERSION,
    .min_seats = 1,
    .max_seats = 2,
    .modes = RP_LIST(modes),
    .controls = RP_LIST(controls),
    .fields = RP_LIST(fields),
    .state_size = sizeof(world),
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
};
