#include "check/fence.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// A descriptor's functions take no context.
static const rp_game *fenced;
static void *fenced_state, *fenced_memory;

void *rp_fenced_memory(size_t size) {
    enum { ROOM = RP_MAX_STATE_SIZE }; // A whole number of pages, and as far as any field can lie.
    size_t open = (size / ROOM + 1) * ROOM;
    char *start = mmap(NULL, open + ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED || mprotect(start + open, ROOM, PROT_NONE) != 0) abort();
    return start + open - (size + 7) / 8 * 8;
}

static void init(void *state, const rp_setup *setup) {
    fenced->init(memcpy(fenced_state, state, fenced->state_size), setup);
    memcpy(state, fenced_state, fenced->state_size);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    bool goes_on = fenced->update(memcpy(fenced_state, state, fenced->state_size), inputs, tick);
    memcpy(state, fenced_state, fenced->state_size);
    return goes_on;
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    fenced->bot(state, seat, memcpy(fenced_memory, memory, fenced->bot_memory_size), input);
    memcpy(memory, fenced_memory, fenced->bot_memory_size);
}

const rp_game *rp_fence(const rp_game *game) {
    static rp_game copy;
    fenced = game;
    fenced_state = rp_fenced_memory(game->state_size);
    fenced_memory = rp_fenced_memory(game->bot_memory_size);
    copy = *game;
    copy.init = init;
    copy.update = update;
    if (game->bot) copy.bot = bot;
    return &copy;
}
