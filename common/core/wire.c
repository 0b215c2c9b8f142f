#include "core/wire.h"

#include <string.h>

void rp_wire_require(rp_wire *wire, bool condition) {
    if (!condition && wire->status == RP_WIRE_OK) wire->status = RP_WIRE_INVALID;
}

bool rp_wire_finished(const rp_wire *wire) {
    return wire->status == RP_WIRE_OK && wire->input.size == 0;
}

/// The next `size` bytes of the input, or none if the wire has failed or does so now.
static rp_bytes take(rp_wire *wire, uint64_t size) {
    if (wire->status == RP_WIRE_OK && size > wire->input.size) wire->status = RP_WIRE_SHORT;
    if (wire->status != RP_WIRE_OK) return (rp_bytes){0};
    rp_bytes taken = rp_bytes_up_to(wire->input, size);
    wire->input = rp_bytes_from(wire->input, size);
    return taken;
}

void rp_wire_raw(rp_wire *wire, void *bytes, size_t size) {
    if (wire->output) {
        rp_buffer_append(wire->output, bytes, size);
        return;
    }
    rp_bytes taken = take(wire, size);
    if (taken.size) memcpy(bytes, taken.data, size);
}

static void wire_bounded(rp_wire *wire, uint64_t *value, uint64_t max) {
    if (wire->output) {
        uint64_t rest = *value;
        for (; rest >= 0x80; rest >>= 7) {
            *(uint8_t *)rp_buffer_extend(wire->output, 1) = (uint8_t)(rest | 0x80);
        }
        *(uint8_t *)rp_buffer_extend(wire->output, 1) = (uint8_t)rest;
        return;
    }
    uint64_t read = 0;
    for (int shift = 0;; shift += 7) {
        rp_bytes next = take(wire, 1);
        if (!next.size) return;
        rp_wire_require(wire, shift < 63 || *next.data <= 1);
        read |= (uint64_t)(*next.data & 0x7f) << shift;
        if (*next.data < 0x80) break;
    }
    rp_wire_require(wire, read <= max);
    if (wire->status == RP_WIRE_OK) *value = read;
}

void rp_wire_u64(rp_wire *wire, uint64_t *value) {
    wire_bounded(wire, value, UINT64_MAX);
}

void rp_wire_u32(rp_wire *wire, uint32_t *value) {
    uint64_t wide = *value;
    wire_bounded(wire, &wide, UINT32_MAX);
    *value = (uint32_t)wide;
}

void rp_wire_int(rp_wire *wire, int *value, int max) {
    uint64_t wide = (uint64_t)*value;
    wire_bounded(wire, &wide, (uint64_t)max);
    *value = (int)wide;
}

void rp_wire_bool(rp_wire *wire, bool *value) {
    RP_WIRE_ENUM(wire, value, 1);
}

void rp_wire_i32(rp_wire *wire, int32_t *value) {
    uint32_t folded = ((uint32_t)*value << 1) ^ (uint32_t)(*value >> 31);
    rp_wire_u32(wire, &folded);
    *value = (int32_t)((folded >> 1) ^ -(folded & 1));
}

void rp_wire_fixed(rp_wire *wire, uint64_t *value, size_t size) {
    uint8_t bytes[sizeof *value] = {0};
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(*value >> (8 * i));
    rp_wire_raw(wire, bytes, size);
    *value = 0;
    for (size_t i = 0; i < size; i++) *value |= (uint64_t)bytes[i] << (8 * i);
}

static void wire_sized(rp_wire *wire, rp_bytes *bytes, uint64_t max_size) {
    uint64_t size = bytes->size;
    wire_bounded(wire, &size, max_size);
    if (wire->output) {
        rp_buffer_append(wire->output, bytes->data, bytes->size);
    } else {
        *bytes = take(wire, size);
    }
}

void rp_wire_bytes(rp_wire *wire, rp_bytes *bytes) {
    wire_sized(wire, bytes, UINT32_MAX);
}

void rp_wire_rest(rp_wire *wire, rp_bytes *bytes) {
    if (wire->output) {
        rp_buffer_append(wire->output, bytes->data, bytes->size);
    } else {
        *bytes = take(wire, wire->input.size);
    }
}

void rp_wire_text(rp_wire *wire, char *text, size_t capacity) {
    rp_bytes bytes = {(const uint8_t *)text, wire->output ? strlen(text) : 0};
    wire_sized(wire, &bytes, capacity - 1);
    if (wire->output) return;
    for (size_t i = 0; i < bytes.size; i++) {
        rp_wire_require(wire, bytes.data[i] >= ' ' && bytes.data[i] != 0x7f);
        text[i] = (char)bytes.data[i];
    }
    text[bytes.size] = '\0';
}

void rp_wire_numbers(rp_wire *wire, int32_t *numbers, int capacity) {
    if (!wire->output) memset(numbers, 0, (size_t)capacity * sizeof *numbers);
    int count = capacity;
    while (count > 0 && numbers[count - 1] == 0) count--;
    rp_wire_int(wire, &count, capacity);
    for (int i = 0; i < count; i++) rp_wire_i32(wire, &numbers[i]);
}
