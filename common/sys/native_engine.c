#include "sys/native_engine.h"

#include "core/hash.h"
#include "core/memory.h"
#include "sandbox/module/interface.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

/// The page that holds the instance, and all that a 32-bit address and a 32-bit offset can reach.
static const size_t reserved_size = ((size_t)8 << 30) + 2 * (size_t)RP_WASM_PAGE;
enum { SIGNAL_STACK_SIZE = 256 << 10 };

typedef struct instance {
    const rp_native_rules *rules;
    uint8_t *memory;
    uint32_t size;
} instance;

static const int fault_signals[] = {SIGSEGV, SIGBUS};
static struct sigaction earlier_actions[RP_COUNT(fault_signals)];
static pthread_key_t signal_stack_key;
static _Thread_local sigjmp_buf *volatile escape;
static _Thread_local bool has_signal_stack;

static void trap(rp_trap cause) {
    siglongjmp(*escape, (int)cause);
}

void rp_native_engine_catch(void) {
    if (escape) trap(RP_TRAP_POINTER);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    rp_native_engine_catch();
    const struct sigaction *earlier = &earlier_actions[number == fault_signals[1]];
    if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        sigaction(number, earlier, NULL);
        raise(number);
    }
}

static void free_signal_stack(void *stack) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(stack);
}

static void install_handlers(void) {
    pthread_key_create(&signal_stack_key, free_signal_stack);
    // The handler leaves by a jump, which would not unblock its signal.
    const struct sigaction action = {.sa_sigaction = on_fault,
                                     .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (int i = 0; i < RP_COUNT(fault_signals); i++) {
        sigaction(fault_signals[i], &action, &earlier_actions[i]);
    }
}

/// So that rules which fill the thread's own stack can be stopped too.
static void provide_signal_stack(void) {
    has_signal_stack = true;
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
    stack = (stack_t){.ss_sp = rp_allocate(1, SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    pthread_setspecific(signal_stack_key, stack.ss_sp);
    sigaltstack(&stack, NULL);
}

static void set_access(uint8_t *start, size_t size, int access) {
    if (size && mprotect(start, size, access) != 0) abort();
}

static void *create(const void *rules, uint32_t *size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    uint8_t *block =
        mmap(NULL, reserved_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) {
        perror("cannot reserve 8 GiB of address space for a sandboxed game");
        abort();
    }
    instance *self = RP_NEW(instance);
    *self = (instance){rules, block + RP_WASM_PAGE};
    const size_t largest = RP_MAX_SANDBOX_MEMORY + RP_WASM_PAGE;
    set_access(block, RP_WASM_PAGE + largest, PROT_READ | PROT_WRITE);
    *size = self->size = self->rules->create(self->memory, trap);
    set_access(self->memory + self->size, largest - self->size, PROT_NONE);
    return self;
}

static void destroy(void *handle) {
    instance *self = handle;
    self->rules->destroy(self->memory);
    munmap(self->memory - RP_WASM_PAGE, reserved_size);
    free(self);
}

static void grow(void *handle, uint32_t size) {
    instance *self = handle;
    set_access(self->memory + self->size, size - self->size, PROT_READ | PROT_WRITE);
    self->rules->resize(self->memory, self->size = size);
}

static void protect(void *handle, rp_address start, uint32_t size) {
    set_access(((instance *)handle)->memory + start, size, PROT_READ);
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
    if (!has_signal_stack) provide_signal_stack();
    sigjmp_buf place;
    const int cause = sigsetjmp(place, 0);
    if (!cause) {
        escape = &place;
        self->rules->run(self->memory, entry, argument);
    }
    escape = NULL;
    return cause;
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
