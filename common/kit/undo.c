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

bool rp_undo_turn(rp_undo *history, void *subject) {
    if (!history->count) return false;
    for (rp_undo_entry *entry; (entry = &history->entries[--history->count])->size;) {
        memcpy((uint8_t *)subject + entry->offset, entry->bytes, entry->size);
        memset(entry, 0, sizeof *entry);
    }
    return true;
}
