#include "check/wrapper.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_REACH = 1 << 16, STACK_GAP = 512, LARGEST_FILLED = 1 << 10 };

// A descriptor's functions take no context.
static const rp_game *wrapped;
static rp_wrapper_config current;
static void *guarded_state, *guarded_bot_memory;

/// Has the compiler assume that the bytes are used.
static void keep(const void *bytes) {
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

void *rp_guarded_memory(size_t size) {
    enum { GUARD = RP_MAX_STATE_SIZE }; // Whole pages, and as far as any field can lie.
    size_t open = (size / GUARD + 1) * GUARD;
    char *start = mmap(NULL, open + GUARD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED || mprotect(start + open, GUARD, PROT_NONE) != 0) abort();
    return start + open - (size + 7) / 8 * 8;
}

/// Copies the state to or from guarded memory, if that is wanted. Returns where the state is now.
static void *move_state(void *to, void *from) {
    return current.guarded ? memcpy(to, from, wrapped->state_size) : from;
}

#define OWN_FRAME __attribute__((noinline, no_sanitize("address")))

OWN_FRAME static void fill_stack(void) {
    uint8_t below[STACK_REACH];
    keep(memset(below, current.garbage, sizeof below));
}

static void prepare(void) {
    if (current.rand_seed) {
        srand(current.rand_seed);
        srandom(current.rand_seed);
        srand48(current.rand_seed);
    }
    fill_stack();
}

// These two call the game from a little further down the stack, where every byte is garbage.

OWN_FRAME static void call_init(void *state, const rp_setup *setup) {
    uint8_t gap[STACK_GAP];
    wrapped->init(state, setup);
    keep(gap);
}

OWN_FRAME static bool call_update(void *state, const rp_input *inputs, uint32_t tick) {
    uint8_t gap[STACK_GAP];
    bool goes_on = wrapped->update(state, inputs, tick);
    keep(gap);
    return goes_on;
}

static void init(void *state, const rp_setup *setup) {
    // An allocator hands out first what it took back last.
    for (size_t size = 16; size <= LARGEST_FILLED; size += 16) {
        void *block = rp_allocate(1, size);
        keep(memset(block, current.garbage, size));
        free(block);
    }
    prepare();
    call_init(move_state(guarded_state, state), setup);
    move_state(state, guarded_state);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    prepare();
    bool goes_on = call_update(move_state(guarded_state, state), inputs, tick);
    move_state(state, guarded_state);
    return goes_on;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    wrapped->bot(state, seat, memcpy(guarded_bot_memory, memory, wrapped->bot_memory_size), input);
    memcpy(memory, guarded_bot_memory, wrapped->bot_memory_size);
}

const rp_game *rp_wrap_game(const rp_game *game, rp_wrapper_config config) {
    static rp_game copy;
    if (game->sandbox) return game;
    assert(!wrapped);
    wrapped = game;
    guarded_state = rp_guarded_memory(game->state_size);
    guarded_bot_memory = rp_guarded_memory(game->bot_memory_size);
    current = config;
    copy = *game;
    copy.init = init;
    copy.update = update;
    if (game->bot && current.guarded) copy.bot = bot;
    return &copy;
}

bool rp_relocate(rp_module *module, rp_error *error) {
    const char *was = (const char *)module->game;
    rp_path path = rp_path_of("%s", module->path);
    rp_module_unload(module);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    keep(mmap((void *)(was - (uintptr_t)was % page), page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1,
              0));
    for (size_t size = 16; size <= RP_MAX_STATE_SIZE; size += size < LARGEST_FILLED ? 16 : size) {
        keep(rp_allocate(1, size));
    }
    return rp_module_load(module, path.text, error);
}
