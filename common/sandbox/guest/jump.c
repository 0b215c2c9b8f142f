// setjmp() and longjmp(), in the form that clang's -enable-emscripten-sjlj gives them. A function
// that calls setjmp() keeps a table of its places, and makes each call through an invoke_ function.
// instrument.awk supplies those, and the unwinding that they stop.
#include <stdint.h>
#include <stdlib.h>

/// A table has room for `size` of these, and one more to end it with an `id` of 0.
typedef struct place {
    uint32_t id, label;
} place;

uintptr_t __THREW__;
int __threwValue;
static uint32_t second_result, last_id;

__attribute__((import_module("sandbox"), import_name("unwind"))) void rp_guest_unwind(void);

uint32_t getTempRet0(void) {
    return second_result;
}

void setTempRet0(uint32_t value) {
    second_result = value;
}

place *saveSetjmp(uint32_t *buffer, uint32_t label, place *table, uint32_t size) {
    uint32_t i = 0;
    while (table[i].id && table[i].label != label) i++;
    if (!table[i].id) {
        if (i == size) table = realloc(table, ((size *= 2) + 1) * sizeof *table);
        if (++last_id == 0) last_id = 1;
        table[i] = (place){last_id, label};
        table[i + 1].id = 0;
    }
    *buffer = table[i].id;
    second_result = size;
    return table;
}

uint32_t testSetjmp(uint32_t id, const place *table, uint32_t size) {
    for (uint32_t i = 0; i < size && table[i].id; i++) {
        if (table[i].id == id) return table[i].label;
    }
    return 0;
}

void emscripten_longjmp(uintptr_t buffer, int value) {
    __THREW__ = buffer;
    __threwValue = value ? value : 1;
    rp_guest_unwind();
}
