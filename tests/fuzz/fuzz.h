// What each fuzz target provides. libfuzzer.c or seeded.c drives it.
#pragma once

#include "support/testing.h"

#include <reprise/random.h>
#include <string.h>

/// Passes some sound inputs, for mutations to start from, to fuzz_add_seed().
void fuzz_make_seeds(void);
void fuzz_add_seed(rp_bytes seed);

/// Returns whether the input was accepted, and aborts if a promise is broken.
bool fuzz_try(rp_bytes input);

#define FUZZ_REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))

static inline void fuzz_fail(const char *promise, const char *file, int line) {
    print_error("%s:%d: not true: %s\n", file, line, promise);
    abort();
}

static inline bool fuzz_same(const rp_buffer *a, const rp_buffer *b) {
    return a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0);
}

static inline void fuzz_add_text(const char *text) {
    fuzz_add_seed((rp_bytes){(const uint8_t *)text, strlen(text)});
}
