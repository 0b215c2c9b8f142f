// What runs a sandboxed game's WebAssembly: native code from wasm2c, or a browser.
#pragma once

#include "sandbox/exchange.h"

/// An instance is the rules with a memory of their own. One thread uses it at a time, and callers
/// keep within its memory.
typedef struct rp_engine {
    /// Sets `size` to that of the memory.
    void *(*create)(const void *rules, uint32_t *size);
    void (*destroy)(void *instance);
    /// Grows the memory to `size`, a multiple of RP_WASM_PAGE.
    void (*grow)(void *instance, uint32_t size);
    /// Makes the rules' constants read-only. NULL if the engine cannot.
    void (*protect)(void *instance, rp_address start, uint32_t size);
    void (*read)(void *instance, rp_address from, void *to, uint32_t size);
    void (*write)(void *instance, rp_address to, const void *from, uint32_t size);
    void (*clear)(void *instance, rp_address start, uint32_t size);
    rp_trap (*run)(void *instance, rp_entry entry, uint32_t argument);
    /// XXH3, in the fastest form that the platform has.
    uint64_t (*hash)(const void *bytes, size_t size);
    /// Shows the author what the game printed.
    void (*print)(const char *text, uint32_t size);
} rp_engine;

/// In a browser: instances that web/js/build.js makes. Natively, see sys/native_engine.h.
extern const rp_engine rp_page_engine;
