#pragma once

#include <stddef.h>
#include <stdint.h>

/// XXH64 with seed 0: the hash of states and the checksum of replay files.
uint64_t rp_hash(const void *bytes, size_t size);

/// XXH3, which is faster on many bytes: the hash of a sandboxed game's state.
uint64_t rp_hash_large(const void *bytes, size_t size);
