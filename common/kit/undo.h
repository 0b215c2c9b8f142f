// Undoable operations on one struct, the subject, grouped into turns. An operation says what it is
// about to change, and then changes it:
//
//     RP_UNDO_KEEP(history, board, board->score);
//     board->score += points;
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A field takes an entry for each 8 bytes, and a turn one more. When they run out, the oldest turn
/// is forgotten; a single turn that needs more than all of them cannot be undone.
enum { RP_UNDO_ENTRIES = 512 };

typedef struct rp_undo_entry {
    uint8_t bytes[8];
    uint32_t offset;
    uint32_t size; ///< 0 begins a turn.
} rp_undo_entry;

/// Lives in the state, outside its subject. Zeroed, it is empty.
typedef struct rp_undo {
    uint32_t count;
    rp_undo_entry entries[RP_UNDO_ENTRIES];
} rp_undo;

void rp_undo_begin_turn(rp_undo *history);

/// Remembers a field of the subject as it is now. Before the first turn, it does nothing.
#define RP_UNDO_KEEP(history, subject, field) \
    rp_undo_keep(history, subject, &(field), sizeof(field))
void rp_undo_keep(rp_undo *history, const void *subject, const void *field, size_t size);

/// Puts back what the latest turn changed, and erases the turn to the last byte.
/// Returns false if there is none.
bool rp_undo_turn(rp_undo *history, void *subject);

/// Takes the latest turn back in a copy of the subject only, as for drawing what it changed.
/// Returns how many entries the turn has: 0 if there is none.
uint32_t rp_undo_peek(const rp_undo *history, void *copy);
