// One routine both writes and reads a format: it passes each field to these functions, and the
// wire's direction decides. Reads are range-checked. After a failure every call does nothing, so a
// routine checks once, at its end.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

typedef enum rp_wire_status {
    RP_WIRE_OK,
    RP_WIRE_SHORT,   ///< The bytes ran out. More may make them whole.
    RP_WIRE_INVALID, ///< No more bytes can make them right.
} rp_wire_status;

typedef struct rp_wire {
    rp_buffer *output; ///< Appended to when writing; NULL when reading.
    rp_bytes input;    ///< What is left to read.
    rp_wire_status status;
} rp_wire;

static inline rp_wire rp_wire_writer(rp_buffer *output) {
    return (rp_wire){.output = output};
}

static inline rp_wire rp_wire_reader(rp_bytes input) {
    return (rp_wire){.input = input};
}

/// Marks the wire invalid unless `condition` holds or it has already failed.
void rp_wire_require(rp_wire *wire, bool condition);

/// Whether all went well and nothing is left to read.
bool rp_wire_finished(const rp_wire *wire);

/// Seven bits a byte, lowest first, with the top bit set on all but the last.
void rp_wire_u64(rp_wire *wire, uint64_t *value);
void rp_wire_u32(rp_wire *wire, uint32_t *value);
/// From 0 to `max`.
void rp_wire_int(rp_wire *wire, int *value, int max);
void rp_wire_bool(rp_wire *wire, bool *value);
/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
void rp_wire_i32(rp_wire *wire, int32_t *value);
/// The low `size` bytes, lowest first.
void rp_wire_fixed(rp_wire *wire, uint64_t *value, size_t size);
void rp_wire_raw(rp_wire *wire, void *bytes, size_t size);
/// A length, then the bytes. When reading, `bytes` points into the input.
void rp_wire_bytes(rp_wire *wire, rp_bytes *bytes);
/// All that is left. When reading, `bytes` points into the input.
void rp_wire_rest(rp_wire *wire, rp_bytes *bytes);
/// A length, then text with no ASCII control characters. `capacity` counts its NUL.
void rp_wire_text(rp_wire *wire, char *text, size_t capacity);
/// A count up to `capacity`, then that many signed numbers. Trailing zeros are left out.
void rp_wire_numbers(rp_wire *wire, int32_t *numbers, int capacity);

/// An enum's value, from 0 to `max`.
#define RP_WIRE_ENUM(wire, field, max)        \
    do {                                      \
        int wire_number = (int)*(field);      \
        rp_wire_int(wire, &wire_number, max); \
        *(field) = wire_number;               \
    } while (0)
