// The system, as a sandboxed game sees it: a heap, a clock that counts ticks, somewhere to print,
// and no files. instrument.awk makes the calls on files that are not here fail.
#include "guest.h"

#include <stdlib.h>
#include <time.h>
#include <wasi/api.h>

#define SYSTEM_CALL(name, ...)                                                 \
    int name(__VA_ARGS__) __asm__("__imported_wasi_snapshot_preview1_" #name); \
    int name(__VA_ARGS__)
/// A game may bring its own.
#define DEFAULT __attribute__((weak))

void *sbrk(intptr_t more) {
    char *end = rp_guest_heap_end;
    if ((uintptr_t)more > (uintptr_t)((char *)rp_guest_exchange - end)) {
        rp_guest_exchange->frame.wanted = (uintptr_t)end + (uintptr_t)more;
        rp_guest_stop(RP_TRAP_MEMORY);
    }
    rp_guest_heap_end += more;
    return __builtin_memset(end, 0, more);
}

// Each of these is one instruction here, and a loop in the C library.

DEFAULT void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

DEFAULT void *memmove(void *to, const void *from, size_t size) {
    return __builtin_memmove(to, from, size);
}

DEFAULT void *memset(void *to, int value, size_t size) {
    return __builtin_memset(to, value, size);
}

static uint64_t nanoseconds(void) {
    const rp_call_frame *frame = &rp_guest_exchange->frame;
    return frame->tick ? frame->tick * UINT64_C(1000000000) / frame->tick_rate : 0;
}

DEFAULT clock_t clock(void) {
    return (clock_t)nanoseconds();
}

SYSTEM_CALL(clock_time_get, int clock_id, uint64_t precision, uint64_t *time) {
    *time = nanoseconds();
    return 0;
}

SYSTEM_CALL(clock_res_get, int clock_id, uint64_t *resolution) {
    *resolution = 1;
    return 0;
}

SYSTEM_CALL(random_get, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)rand();
    return 0;
}

SYSTEM_CALL(environ_sizes_get, size_t *count, size_t *size) {
    *count = *size = 0;
    return 0;
}

SYSTEM_CALL(environ_get, char **variables, char *text) {
    return 0;
}

SYSTEM_CALL(fd_write, int file, const __wasi_ciovec_t *parts, size_t count, size_t *written) {
    if (file != 1 && file != 2) return __WASI_ERRNO_BADF;
    rp_exchange *exchange = rp_guest_exchange;
    *written = 0;
    for (const __wasi_ciovec_t *part = parts; part < parts + count; part++) {
        const size_t room = sizeof exchange->printed - exchange->frame.printed_size;
        const size_t size = part->buf_len < room ? part->buf_len : room;
        memcpy(exchange->printed + exchange->frame.printed_size, part->buf, size);
        exchange->frame.printed_size += size;
        *written += part->buf_len;
    }
    return 0;
}

_Noreturn void proc_exit(int status) __asm__("__imported_wasi_snapshot_preview1_proc_exit");
void proc_exit(int status) {
    rp_guest_stop(RP_TRAP_EXIT);
}

// Standard C that wasi-libc leaves out.

DEFAULT int system(const char *command) {
    return command ? -1 : 0;
}

DEFAULT FILE *tmpfile(void) {
    return NULL;
}

DEFAULT char *tmpnam(char *name) {
    return NULL;
}

// The C++ library throws through these. Nothing can catch.

DEFAULT void *__cxa_allocate_exception(size_t size) {
    abort();
}

DEFAULT void __cxa_throw(void *exception, void *type, void (*destroy)(void *)) {
    abort();
}
