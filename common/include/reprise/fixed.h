// Fixed-point numbers, 48.16: wide enough for a world that never ends. Add, subtract, compare and
// scale by whole numbers with the usual operators.
#pragma once

#include <stdint.h>

typedef int64_t rp_fixed;

#define RP_FIXED_ONE INT64_C(65536)
/// A whole number, or a literal such as 0.25, as fixed point.
#define RP_FIXED(number) ((rp_fixed)((number)*RP_FIXED_ONE))

/// Rounds toward zero, so that left and right mirror. The product must be within ±2^31.
static inline rp_fixed rp_fixed_mul(rp_fixed a, rp_fixed b) {
    return a * b / RP_FIXED_ONE;
}

/// Rounds toward zero. `a` must be within ±2^31, and `b` not 0.
static inline rp_fixed rp_fixed_div(rp_fixed a, rp_fixed b) {
    return a * RP_FIXED_ONE / b;
}

static inline int32_t rp_fixed_floor(rp_fixed value) {
    return (int32_t)(value >> 16);
}

/// For drawing.
static inline float rp_fixed_to_float(rp_fixed value) {
    return (float)value / (float)RP_FIXED_ONE;
}

/// Rounds down. `value` must be below 2^31; a negative one gives 0.
static inline rp_fixed rp_fixed_sqrt(rp_fixed value) {
    rp_fixed square = value * RP_FIXED_ONE;
    uint64_t root = 0;
    if (square <= 0) return 0;
    for (uint64_t bit = UINT64_C(1) << 31; bit; bit >>= 1) {
        if ((root | bit) * (root | bit) <= (uint64_t)square) root |= bit;
    }
    return (rp_fixed)root;
}

// These serve whole numbers and fixed point alike.

static inline int64_t rp_abs(int64_t value) {
    return value < 0 ? -value : value;
}

static inline int rp_sign(int64_t value) {
    return (value > 0) - (value < 0);
}

static inline int64_t rp_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t rp_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t rp_clamp(int64_t value, int64_t low, int64_t high) {
    return rp_min(rp_max(value, low), high);
}
