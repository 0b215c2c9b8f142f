#include "sys/native_engine.h"

#include "core/hash.h"
#include "core/memory.h"
#include "sys/guard_pages.h"

#include <stdio.h>
#include <string.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

/// The page that holds the instance, and all that a 32-bit address and a 32-bit offset can reach.
static const size_t reserved_size = ((size_t)8 << 30) + 2 * (size_t)RP_WASM_PAGE;

typedef struct instance {
    const rp_native_rules *rules;
    uint8_t *memory;
    uint32_t size;
} instance;

static void set_access(uint8_t *start, size_t size, rp_page_access access) {
    if (size && !rp_pages_allow(start, size, access)) abort();
}

static void *create(const void *rules, uint32_t *size) {
    uint8_t *block = rp_pages_reserve(reserved_size);
    if (!block) {
        fputs("cannot reserve 8 GiB of address space for a sandboxed game\n", stderr);
        abort();
    }
    instance *self = RP_NEW(instance);
    *self = (instance){rules, block + RP_WASM_PAGE};
    const size_t largest = RP_MAX_SANDBOX_MEMORY + RP_WASM_PAGE;
    set_access(block, RP_WASM_PAGE + largest, RP_PAGE_WRITE);
    *size = self->size = self->rules->create(self->memory, rp_pages_trap);
    set_access(self->memory + self->size, largest - self->size, RP_PAGE_NONE);
    return self;
}

static void destroy(void *handle) {
    instance *self = handle;
    self->rules->destroy(self->memory);
    rp_pages_release(self->memory - RP_WASM_PAGE, reserved_size);
    free(self);
}

static void grow(void *handle, uint32_t size) {
    instance *self = handle;
    set_access(self->memory + self->size, size - self->size, RP_PAGE_WRITE);
    self->rules->resize(self->memory, self->size = size);
}

static void protect(void *handle, rp_address start, uint32_t size) {
    set_access(((instance *)handle)->memory + start, size, RP_PAGE_READ);
}

static void read_memory(void *handle, rp_address from, void *to, uint32_t size) {
    memcpy(to, ((instance *)handle)->memory + from, size);
}

static void write_memory(void *handle, rp_address to, const void *from, uint32_t size) {
    memcpy(((instance *)handle)->memory + to, from, size);
}

static void clear(void *handle, rp_address start, uint32_t size) {
    memset(((instance *)handle)->memory + start, 0, size);
}

static rp_trap run(void *handle, rp_entry entry, uint32_t argument) {
    const instance *self = handle;
    return rp_pages_run(self->rules, self->memory, entry, argument);
}

/// Not to standard output, which is the command's own.
static void print(const char *text, uint32_t size) {
    fwrite(text, 1, size, stderr);
}

static uint64_t hash(const void *bytes, size_t size) {
#ifdef __x86_64__
    const uint64_t value = XXH3_64bits_dispatch(bytes, size); // With the widest vectors.
    // Debian's leaves their upper halves in use, which makes the next tick's floats 60% slower.
    if (__builtin_cpu_supports("avx")) __asm__ volatile("vzeroupper");
    return value;
#else
    return rp_hash_large(bytes, size);
#endif
}

const rp_engine rp_native_engine = {create,       destroy, grow, protect, read_memory,
                                    write_memory, clear,   run,  hash,    print};
