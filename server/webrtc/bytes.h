// What STUN and SCTP have in common: big-endian numbers, and parts that are padded to four bytes.
#pragma once

#include "core/memory.h"

#include <string.h>

static inline uint16_t rp_get16(const uint8_t *at) {
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t rp_get32(const uint8_t *at) {
    return (uint32_t)rp_get16(at) << 16 | rp_get16(at + 2);
}

static inline void rp_set16(uint8_t *at, size_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void rp_put16(rp_buffer *output, size_t value) {
    rp_set16(rp_buffer_extend(output, 2), value);
}

static inline void rp_put32(rp_buffer *output, uint32_t value) {
    rp_put16(output, value >> 16);
    rp_put16(output, value);
}

static inline size_t rp_padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

static inline void rp_put_padded(rp_buffer *output, rp_bytes bytes) {
    rp_buffer_append(output, bytes.data, bytes.size);
    rp_buffer_append(output, "\0\0\0", rp_padded(bytes.size) - bytes.size);
}
