// What a sandboxed game's native module exports, as `rp_sandboxed_rules`.
#pragma once

#include "sandbox/exchange.h"

/// An instance lies in the bytes just before its memory, which starts this far from `anchor`.
enum { RP_ANCHOR_DISTANCE = 2048 };

typedef struct rp_native_rules {
    uint32_t version; ///< RP_SANDBOX_VERSION.
    /// Sets up an instance. `memory` is zeroed and writable, and so is a page before it. Returns
    /// the size of its memory. `trap` must not return.
    uint32_t (*create)(uint8_t *memory, void (*trap)(rp_trap trap));
    void (*destroy)(uint8_t *memory);
    void (*resize)(uint8_t *memory, uint32_t size);
    void (*run)(uint8_t *memory, rp_entry entry, uint32_t argument);
} rp_native_rules;
