#include "check/surroundings.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_REACH = 1 << 16, STACK_GAP = 512, LARGEST_SOILED = 1 << 10 };

// A descriptor's functions take no context.
static const rp_game *surrounded;
static rp_surroundings current;

/// Has the compiler assume that the bytes are used.
static void keep(const void *bytes) {
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

#define OWN_FRAME __attribute__((noinline, no_sanitize("address")))

OWN_FRAME static void soil_stack(void) {
    uint8_t below[STACK_REACH];
    keep(memset(below, current.garbage, sizeof below));
}

static void prepare(void) {
    if (current.rand_seed) {
        srand(current.rand_seed);
        srandom(current.rand_seed);
        srand48(current.rand_seed);
    }
    soil_stack();
}

// These two call the game from a little further down the stack, where every byte is soiled.

OWN_FRAME static void call_init(void *state, const rp_setup *setup) {
    uint8_t gap[STACK_GAP];
    surrounded->init(state, setup);
    keep(gap);
}

OWN_FRAME static bool call_update(void *state, const rp_input *inputs, uint32_t tick) {
    uint8_t gap[STACK_GAP];
    bool goes_on = surrounded->update(state, inputs, tick);
    keep(gap);
    return goes_on;
}

static void init(void *state, const rp_setup *setup) {
    // An allocator hands out first what it took back last.
    for (size_t size = 16; size <= LARGEST_SOILED; size += 16) {
        void *block = rp_allocate(1, size);
        keep(memset(block, current.garbage, size));
        free(block);
    }
    prepare();
    call_init(state, setup);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    prepare();
    return call_update(state, inputs, tick);
}

const rp_game *rp_surround(const rp_game *game, rp_surroundings surroundings) {
    static rp_game copy;
    surrounded = game;
    current = surroundings;
    copy = *game;
    copy.init = init;
    copy.update = update;
    return &copy;
}

bool rp_relocate(rp_module *module, rp_error *error) {
    const char *was = (const char *)module->game;
    rp_path path = rp_path_of("%s", module->path);
    rp_module_unload(module);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    keep(mmap((void *)(was - (uintptr_t)was % page), page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1,
              0));
    for (size_t size = 16; size <= RP_MAX_STATE_SIZE; size += size < LARGEST_SOILED ? 16 : size) {
        keep(rp_allocate(1, size));
    }
    return rp_module_load(module, path.text, error);
}
