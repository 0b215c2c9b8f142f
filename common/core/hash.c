#include "core/hash.h"

// Compiled from its header, so that the WebAssembly builds get it too.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rp_hash(const void *bytes, size_t size) {
    return XXH64(bytes ? bytes : "", size, 0);
}

uint64_t rp_hash_large(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}
