#include "core/difference.h"

#include "core/sandboxed.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NAMED = 6 };

/// One value in the state.
typedef struct spot {
    const rp_field *field; ///< NULL if no field covers it.
    uint32_t index, offset, size;
} spot;

static spot spot_at(const rp_game *game, uint32_t offset) {
    for (int i = 0; i < game->fields.count; i++) {
        const rp_field *field = &game->fields.items[i];
        if (offset < field->offset) continue;
        uint32_t index = field->stride ? (offset - field->offset) / field->stride : 0;
        uint32_t start = field->offset + index * field->stride;
        if ((index == 0 || index < field->count) && offset < start + field->size) {
            return (spot){field, index, start, field->size};
        }
    }
    return (spot){.offset = offset, .size = 1};
}

/// A value of an odd size, such as a whole struct, is shown by the byte that differs.
static bool is_number(spot at) {
    return at.field && at.field->kind != RP_FIELD_BYTES && at.size <= 8 &&
           (at.size & (at.size - 1)) == 0;
}

static void print_number(rp_buffer *text, spot at, const uint8_t *state) {
    uint64_t bits = 0;
    memcpy(&bits, state + at.offset, at.size);
    uint32_t spare_bits = 64 - 8 * at.size;
    int64_t number = (int64_t)(bits << spare_bits) >> spare_bits;
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } real = {bits};
    switch (at.field->kind) {
    case RP_FIELD_SIGNED: rp_buffer_print(text, "%" PRId64, number); break;
    case RP_FIELD_FIXED: rp_buffer_print(text, "%.5f", (double)number / RP_FIXED_ONE); break;
    case RP_FIELD_FLOAT:
        rp_buffer_print(text, "%.17g", at.size == sizeof(float) ? real.narrow : real.wide);
        break;
    default: rp_buffer_print(text, "%" PRIu64, bits); break;
    }
}

static void print_name(rp_buffer *text, spot at, uint32_t offset) {
    if (!at.field) {
        rp_buffer_print(text, "byte %u", offset);
        return;
    }
    rp_buffer_print(text, "%s", at.field->name);
    if (at.field->count) rp_buffer_print(text, "[%u]", at.index);
    if (at.field->member) rp_buffer_print(text, ".%s", at.field->member);
    if (!is_number(at)) rp_buffer_print(text, " byte %u", offset - at.offset);
}

/// For a sandboxed game's variables and heap, which have no names.
static bool describe_memory(const rp_game *game, const void *first, const void *second,
                            rp_buffer *text) {
    const rp_state_header *one = rp_state_header_of(game, first),
                          *other = rp_state_header_of(game, second);
    const uint8_t *a = (const uint8_t *)(one + 1), *b = (const uint8_t *)(other + 1);
    for (uint32_t offset = 0; offset < one->size && offset < other->size; offset++) {
        if (a[offset] == b[offset]) continue;
        rp_buffer_print(text, "memory at 0x%x: 0x%02x vs 0x%02x", one->start + offset, a[offset],
                        b[offset]);
        return true;
    }
    if (one->size == other->size) return false;
    rp_buffer_print(text, "the heap's end: 0x%x vs 0x%x", one->start + one->size,
                    other->start + other->size);
    return true;
}

bool rp_describe_difference(const rp_game *game, const void *first, const void *second,
                            rp_buffer *text) {
    const uint8_t *a = first, *b = second;
    int named = 0;
    for (uint32_t offset = 0; offset < game->state_size; offset++) {
        if (a[offset] == b[offset]) continue;
        if (named == MAX_NAMED) {
            rp_buffer_print(text, ", and more");
            break;
        }
        if (named++) rp_buffer_print(text, ", ");
        spot at = spot_at(game, offset);
        print_name(text, at, offset);
        if (is_number(at)) {
            rp_buffer_print(text, ": ");
            print_number(text, at, a);
            rp_buffer_print(text, " vs ");
            print_number(text, at, b);
        } else {
            rp_buffer_print(text, ": 0x%02x vs 0x%02x", a[offset], b[offset]);
        }
        offset = at.offset + at.size - 1;
    }
    return named > 0 || (game->sandbox && describe_memory(game, first, second, text));
}
