#include "check/history.h"

#include <assert.h>
#include <string.h>

enum { BLOCK = 64, END_OF_STATE = 0xffff };

static size_t block_size(const rp_history *history, uint16_t block) {
    return (size_t)rp_min(BLOCK, history->state_size - block * BLOCK);
}

static void put(rp_history *history, const void *bytes, size_t size) {
    assert(history->offset + size <= sizeof history->shared->history);
    memcpy(history->shared->history + history->offset, bytes, size);
    history->offset += size;
}

static void get(rp_history *history, void *bytes, size_t size) {
    memcpy(bytes, history->shared->history + history->offset, size);
    history->offset += size;
}

bool rp_history_write(rp_history *history, const uint8_t *state) {
    if (history->offset > RP_HISTORY_LIMIT) return false;
    if (!history->state) history->state = rp_allocate(1, history->state_size);
    for (uint32_t start = 0; start < history->state_size; start += BLOCK) {
        uint16_t block = (uint16_t)(start / BLOCK);
        size_t size = block_size(history, block);
        if (memcmp(history->state + start, state + start, size) == 0) continue;
        put(history, &block, sizeof block);
        put(history, memcpy(history->state + start, state + start, size), size);
    }
    put(history, &(uint16_t){END_OF_STATE}, sizeof(uint16_t));
    history->shared->history_size = history->offset;
    return true;
}

bool rp_history_read(rp_history *history) {
    if (history->offset == history->shared->history_size) return false;
    if (!history->state) history->state = rp_allocate(1, history->state_size);
    for (;;) {
        uint16_t block;
        get(history, &block, sizeof block);
        if (block == END_OF_STATE) return true;
        get(history, history->state + block * BLOCK, block_size(history, block));
    }
}
