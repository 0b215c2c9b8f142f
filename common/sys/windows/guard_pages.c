#include "sys/guard_pages.h"

#include "win32.h"

#include <malloc.h>
#include <setjmp.h>

enum { STACK_ALIGNMENT = 16, ARGUMENT_SPACE = 64 };

static DWORD escape_slot; ///< Holds each thread's jmp_buf, while it is in a sandbox.
static void *handler;

void rp_pages_trap(rp_trap cause) {
    longjmp(TlsGetValue(escape_slot), (int)cause);
}

static void leave_after_overflow(rp_trap cause) {
    _resetstkoflw(); // Puts back the guard page, which warns only once.
    rp_pages_trap(cause);
}

/// A handler must return, so it has the thread go on in a function that jumps. That runs at the top
/// of the sandbox's stack, since the rules may have filled the rest.
static LONG WINAPI on_fault(EXCEPTION_POINTERS *fault) {
    const DWORD code = fault->ExceptionRecord->ExceptionCode;
    if (code != EXCEPTION_ACCESS_VIOLATION && code != EXCEPTION_STACK_OVERFLOW) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    const _JUMP_BUFFER *escape = TlsGetValue(escape_slot);
    if (!escape) return EXCEPTION_CONTINUE_SEARCH;
    CONTEXT *thread = fault->ContextRecord;
    thread->Rip =
        (DWORD64)(code == EXCEPTION_STACK_OVERFLOW ? leave_after_overflow : rp_pages_trap);
    thread->Rcx = RP_TRAP_POINTER;
    thread->Rsp = escape->Rsp / STACK_ALIGNMENT * STACK_ALIGNMENT - ARGUMENT_SPACE - sizeof(void *);
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void install_handler(void) {
    escape_slot = TlsAlloc();
    handler = AddVectoredExceptionHandler(TRUE, on_fault);
}

/// For a program that unloads the client library.
__attribute__((destructor)) static void remove_handler(void) {
    if (handler) RemoveVectoredExceptionHandler(handler);
}

void *rp_pages_reserve(size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

void rp_pages_release(void *block, size_t size) {
    (void)size;
    VirtualFree(block, 0, MEM_RELEASE);
}

bool rp_pages_allow(void *start, size_t size, rp_page_access access) {
    if (access == RP_PAGE_NONE) return VirtualFree(start, size, MEM_DECOMMIT);
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) &&
           VirtualProtect(start, size, access == RP_PAGE_READ ? PAGE_READONLY : PAGE_READWRITE,
                          &(DWORD){0});
}

rp_trap rp_pages_run(const rp_native_rules *rules, uint8_t *memory, rp_entry entry,
                     uint32_t argument) {
    jmp_buf place;
    const int cause = _setjmp(place, NULL); // With no frame, the jump does not unwind the stack.
    if (!cause) {
        TlsSetValue(escape_slot, place);
        rules->run(memory, entry, argument);
    }
    TlsSetValue(escape_slot, NULL);
    return cause;
}
