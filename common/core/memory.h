// Allocation and growable bytes. Every size that comes from outside is bounded before it gets
// here, so running out of memory is not reported: it aborts.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/// `count` zeroed items, for free().
__attribute__((returns_nonnull)) void *rp_allocate(size_t count, size_t item_size);
#define RP_NEW(type) ((type *)rp_allocate(1, sizeof(type)))

/// realloc(), to a size above 0.
__attribute__((returns_nonnull)) void *rp_reallocate(void *memory, size_t size);

/// A copy, for free().
__attribute__((returns_nonnull)) void *rp_duplicate(const void *bytes, size_t size);

/// Begins to fetch memory into the cache, for work that is about to need it.
static inline void rp_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1); // It seldom begins where a line does.
    __asm__ volatile(""); // Or gcc finds that the caller has no effect, and drops the call.
}

/// Copies as much of `text` as fits, with a NUL.
void rp_copy_text(char *destination, size_t capacity, const char *text);

/// Bytes that someone else owns.
typedef struct rp_bytes {
    const uint8_t *data;
    size_t size;
} rp_bytes;

/// What follows the first `offset` bytes.
static inline rp_bytes rp_bytes_from(rp_bytes bytes, size_t offset) {
    return offset < bytes.size ? (rp_bytes){bytes.data + offset, bytes.size - offset}
                               : (rp_bytes){bytes.data, 0};
}

/// The first `size` bytes, or all if there are fewer.
static inline rp_bytes rp_bytes_up_to(rp_bytes bytes, size_t size) {
    return (rp_bytes){bytes.data, size < bytes.size ? size : bytes.size};
}

/// Growable bytes, or a growable array of anything. Zeroed, it is empty.
typedef struct rp_buffer {
    uint8_t *data;
    size_t size, capacity;
} rp_buffer;

/// A buffer as an array of `type`, and its length.
#define RP_ITEMS(type, buffer) ((type *)(void *)(buffer)->data)
#define RP_LENGTH(type, buffer) ((int)((buffer)->size / sizeof(type)))

/// Adds `size` bytes, not yet set, and returns them. Earlier bytes may move.
__attribute__((returns_nonnull)) void *rp_buffer_extend(rp_buffer *buffer, size_t size);
void rp_buffer_append(rp_buffer *buffer, const void *bytes, size_t size);
/// Appends formatted text. A NUL follows it, which `size` does not count.
__attribute__((format(printf, 2, 3))) void rp_buffer_print(rp_buffer *buffer, const char *format,
                                                           ...);
/// Removes `size` bytes at `offset`, and closes the gap.
void rp_buffer_remove(rp_buffer *buffer, size_t offset, size_t size);
/// Leaves it empty and usable.
void rp_buffer_free(rp_buffer *buffer);

static inline rp_bytes rp_buffer_bytes(const rp_buffer *buffer) {
    return (rp_bytes){buffer->data, buffer->size};
}
