// Controls, and what one seat is doing with them on one tick.
#pragma once

#include "capacity.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum rp_control_kind { RP_BUTTON, RP_AXIS, RP_POINTER } rp_control_kind;

/// A control is known by its index in the descriptor's list.
///
/// Bindings are defaults that players can change. Each is a comma-separated list of alternatives.
/// Keys are positions, named as the web's `KeyboardEvent.code` ("KeyA", "ArrowLeft", "Space"), or
/// "MouseLeft" and "MouseRight". Pad inputs are named as in SDL's mappings ("a", "dpleft"), with a
/// sign for half of a stick ("-leftx").
typedef struct rp_control {
    const char *name;
    rp_control_kind kind;
    const char *keys;          ///< Presses a button, or pushes an axis to `max`.
    const char *negative_keys; ///< Pushes an axis to `min`.
    const char *pad;           ///< For an axis, a whole stick direction: "leftx".
    int32_t min, max;          ///< An axis takes each whole step in this range, and rests at 0.
    int32_t columns, rows;     ///< A pointer's grid. rp_pointer_area() places it on the screen.
    const void *reserved[4];
} rp_control;

typedef struct rp_input {
    uint32_t held;                        ///< Bit n: button n is down.
    uint32_t pressed;                     ///< Bit n: button n went down on this tick.
    int32_t values[RP_MAX_CONTROLS];      ///< Axes and pointers; 0 is at rest, or nowhere.
    int32_t options[RP_MAX_SEAT_OPTIONS]; ///< What the seat's player chose on joining.
    bool present; ///< False for an empty seat or a player who is away. Their controls then rest.
    uint8_t reserved[15];
} rp_input;

typedef struct rp_cell {
    int32_t x, y;
} rp_cell;

static inline bool rp_held(const rp_input *input, int button) {
    return (input->held >> button) & 1U;
}

static inline bool rp_pressed(const rp_input *input, int button) {
    return (input->pressed >> button) & 1U;
}

static inline int32_t rp_axis(const rp_input *input, int axis) {
    return input->values[axis];
}

/// A cell as a pointer's entry in `values`.
static inline int32_t rp_pointer_value(int32_t x, int32_t y) {
    return (y + 1) * 65536 + x + 1;
}

/// The cell that a pointer's entry in `values` stands for: (-1, -1) if it is off the grid.
static inline rp_cell rp_pointer_cell(int32_t value) {
    rp_cell cell = {value % 65536 - 1, value / 65536 - 1};
    return cell;
}

/// The cell pointed at: (-1, -1) if the pointer is off the grid.
static inline rp_cell rp_pointer(const rp_input *input, int pointer) {
    return rp_pointer_cell(input->values[pointer]);
}

// For bots, which fill in an input.

static inline void rp_hold(rp_input *input, int button, bool down) {
    input->held = (input->held & ~(1U << button)) | (uint32_t)down << button;
}

static inline void rp_push(rp_input *input, int axis, int32_t value) {
    input->values[axis] = value;
}

static inline void rp_point(rp_input *input, int pointer, int32_t x, int32_t y) {
    input->values[pointer] = rp_pointer_value(x, y);
}
