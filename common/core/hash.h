#pragma once

#include <stddef.h>
#include <stdint.h>

/// XXH64 with seed 0: the hash of states and the checksum of replay files.
uint64_t rp_hash(const void *bytes, size_t size);
