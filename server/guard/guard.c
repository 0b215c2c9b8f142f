#include "guard/guard.h"

#include "core/match.h"
#include "sys/native_engine.h"

#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

// Time is measured by counting the timer's signals. A thread that is not running gets only one,
// so a game is not blamed for a busy machine or a stopped process.
static const rp_time sample_spacing = 5 * RP_MILLISECOND;
enum { MAX_SAMPLES_IN_A_CALL = 200, SIGNAL_STACK_SIZE = 256 << 10 };
/// Each takes two of the 65,530 mappings that Linux allows a process by default.
enum { MAX_GUARD_PAGES = 20000 };

static const struct {
    int number;
    const char *cause;
} crashes[] = {
    {SIGSEGV, "crashed: a bad pointer or a full stack"},
    {SIGBUS, "crashed: a bad pointer"},
    {SIGFPE, "crashed: a division by zero or an overflow"},
    {SIGILL, "crashed: a trap"},
    {SIGTRAP, "crashed: a trap"},
    {SIGABRT, "called abort()"},
};
static struct sigaction earlier_actions[RP_COUNT(crashes)];
static atomic_int block_count;

static _Thread_local struct {
    const char *volatile running; ///< The name of the game's function, or NULL outside one.
    volatile bool in_sandbox;     ///< Such a call is timed, and is left to stop itself.
    sigjmp_buf escape;
    const char *stopped, *cause;
    rp_error sandbox_fault;
    volatile sig_atomic_t samples_in_call, samples;
    timer_t timer;
    stack_t stack, earlier_stack;
} thread;

static bool call(const char *name, void (*function)(void *context), void *context) {
    thread.samples_in_call = 0;
    if (sigsetjmp(thread.escape, 0)) return false;
    thread.running = name;
    function(context);
    thread.running = NULL;
    return true;
}

/// Returns if the thread is in no game's function.
static void stop_call(const char *cause) {
    const char *name = thread.running;
    if (!name) return;
    thread.running = NULL; // First, since another signal may come.
    if (!thread.stopped) {
        thread.stopped = name;
        thread.cause = cause;
    }
    siglongjmp(thread.escape, 1);
}

static void on_sample(int number) {
    (void)number;
    if (thread.in_sandbox) thread.samples++;
    if (!thread.running) return;
    thread.samples++;
    if (++thread.samples_in_call >= MAX_SAMPLES_IN_A_CALL) stop_call("did not return in a second");
}

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    if (number == SIGSEGV || number == SIGBUS) rp_native_engine_catch();
    int kind = 0;
    while (crashes[kind].number != number) kind++;
    const bool hit_global = thread.running && number == SIGSEGV && info->si_code == SEGV_ACCERR &&
                            dladdr(info->si_addr, &(Dl_info){0});
    stop_call(hit_global ? "wrote to a global variable" : crashes[kind].cause);
    sigaction(number, &earlier_actions[kind], NULL);
    raise(number);
}

static size_t in_whole_pages(size_t size) {
    const size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

/// A page that cannot be touched follows each state, so a game that writes past its end is stopped
/// before it harms anything else.
static void *allocate_state(size_t size) {
    const size_t room = in_whole_pages(size), page = (size_t)getpagesize();
    char *block =
        mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) abort();
    if (++block_count <= MAX_GUARD_PAGES) mprotect(block + room, page, PROT_NONE);
    return block + (room - size) / sizeof(max_align_t) * sizeof(max_align_t);
}

static void free_state(void *state, size_t size) {
    const size_t page = (size_t)getpagesize();
    munmap((char *)state - (uintptr_t)state % page, in_whole_pages(size) + page);
    block_count--;
}

typedef struct protection {
    const rp_game *game;
    int flags;
} protection;

/// If this is the module that holds the game, sets the protection of its variables.
static int protect_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    const protection *wanted = context;
    const ElfW(Phdr) *const first = module->dlpi_phdr, *const end = first + module->dlpi_phnum;
    const uintptr_t game = (uintptr_t)wanted->game - module->dlpi_addr;
    bool holds_game = false;
    for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
        holds_game |= segment->p_type == PT_LOAD && game - segment->p_vaddr < segment->p_memsz;
    }
    for (const ElfW(Phdr) *segment = first; holds_game && segment < end; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        const size_t lead = segment->p_vaddr % (size_t)getpagesize();
        mprotect((char *)wanted->game - game + segment->p_vaddr - lead, lead + segment->p_memsz,
                 wanted->flags);
    }
    return holds_game;
}

static void protect_globals(const rp_library *library, int flags) {
    for (const rp_module *each = library->modules; each < library->modules + library->count;
         each++) {
        if (each->handle) dl_iterate_phdr(protect_module, &(protection){each->game, flags});
    }
}

static void forget_fault(void) {
    thread.stopped = NULL;
    thread.sandbox_fault.message[0] = '\0';
}

static void enter_sandbox(void) {
    thread.in_sandbox = true;
}

static void leave_sandbox(const char *fault) {
    thread.in_sandbox = false;
    if (fault && !thread.sandbox_fault.message[0]) rp_error_set(&thread.sandbox_fault, "%s", fault);
}

void rp_guard_install(const rp_library *library) {
    static const rp_match_guard guard = {call,         allocate_state, free_state,
                                         forget_fault, enter_sandbox,  leave_sandbox};
    rp_match_set_guard(&guard);
    protect_globals(library, PROT_READ);
    // The handlers may leave by a jump, which would not unblock their signal.
    const int flags = SA_NODEFER | SA_ONSTACK | SA_RESTART;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = on_sample, .sa_flags = flags}, NULL);
    for (int i = 0; i < RP_COUNT(crashes); i++) {
        const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = flags | SA_SIGINFO};
        sigaction(crashes[i].number, &action, &earlier_actions[i]);
    }
}

void rp_guard_remove(const rp_library *library) {
    protect_globals(library, PROT_READ | PROT_WRITE);
}

void rp_guard_enter_thread(void) {
    thread.stack =
        (stack_t){.ss_sp = rp_allocate(1, SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    struct sigevent to_this_thread = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN};
    to_this_thread._sigev_un._tid = gettid();
    if (sigaltstack(&thread.stack, &thread.earlier_stack) != 0 ||
        timer_create(CLOCK_MONOTONIC, &to_this_thread, &thread.timer) != 0) {
        abort();
    }
}

void rp_guard_leave_thread(void) {
    timer_delete(thread.timer);
    sigaltstack(&thread.earlier_stack, NULL);
    free(thread.stack.ss_sp);
}

static struct timespec timespec_of(rp_time time) {
    return (struct timespec){time / RP_SECOND, time % RP_SECOND * 1000};
}

void rp_guard_start_timer(rp_time allowance) {
    const struct itimerspec times = {.it_interval = timespec_of(sample_spacing),
                                     .it_value = timespec_of(rp_max(allowance, 1))};
    timer_settime(thread.timer, 0, &times, NULL);
}

void rp_guard_stop_timer(void) {
    timer_settime(thread.timer, 0, &(struct itimerspec){0}, NULL);
}

rp_time rp_guard_take_overtime(void) {
    const rp_time overtime = thread.samples * sample_spacing;
    thread.samples = 0;
    return overtime;
}

bool rp_guard_take_fault(rp_error *fault) {
    if (thread.stopped) {
        rp_error_set(fault, "%s %s", thread.stopped, thread.cause);
    } else if (thread.sandbox_fault.message[0]) {
        *fault = thread.sandbox_fault;
    } else {
        return false;
    }
    forget_fault();
    return true;
}
