#include "kit/undo.h"

#include <string.h>

static void make_room(rp_undo *history) {
    if (history->count < RP_UNDO_ENTRIES) return;
    uint32_t forgotten = 1;
    while (forgotten < history->count && history->entries[forgotten].size) forgotten++;
    history->count -= forgotten;
    memmove(history->entries, history->entries + forgotten, history->count * sizeof(rp_undo_entry));
    memset(history->entries + history->count, 0, forgotten * sizeof(rp_undo_entry));
}

void rp_undo_begin_turn(rp_undo *history) {
    make_room(history);
    history->count++;
}

void rp_undo_keep(rp_undo *history, const void *subject, const void *field, size_t size) {
    for (const uint8_t *from = field; size;) {
        make_room(history);
        if (!history->count) return;
        rp_undo_entry *entry = &history->entries[history->count++];
        entry->offset = (uint32_t)(from - (const uint8_t *)subject);
        entry->size = size < sizeof entry->bytes ? size : sizeof entry->bytes;
        memcpy(entry->bytes, from, entry->size);
        from += entry->size;
        size -= entry->size;
    }
}

uint32_t rp_undo_peek(const rp_undo *history, void *copy) {
    for (uint32_t taken = 1; taken <= history->count; taken++) {
        const rp_undo_entry *entry = &history->entries[history->count - taken];
        if (!entry->size) return taken;
        memcpy((uint8_t *)copy + entry->offset, entry->bytes, entry->size);
    }
    return 0;
}

bool rp_undo_turn(rp_undo *history, void *subject) {
    uint32_t taken = rp_undo_peek(history, subject);
    history->count -= taken;
    memset(history->entries + history->count, 0, taken * sizeof(rp_undo_entry));
    return taken;
}
