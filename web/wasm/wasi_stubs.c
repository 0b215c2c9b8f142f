// The C library's snprintf() and printf() would have a game's WebAssembly import these system
// calls. Defining them leaves it with no imports. What a game prints in a browser is lost.

#define UNUSED __attribute__((unused))

/// Defines a system call that fails with "bad file descriptor".
#define REFUSE(name, ...)                                                      \
    int name(__VA_ARGS__) __asm__("__imported_wasi_snapshot_preview1_" #name); \
    int name(__VA_ARGS__) {                                                    \
        return 8;                                                              \
    }

REFUSE(fd_close, UNUSED int file)
REFUSE(fd_fdstat_get, UNUSED int file, UNUSED int result)
REFUSE(fd_seek, UNUSED int file, UNUSED long long offset, UNUSED int from, UNUSED int result)
REFUSE(fd_write, UNUSED int file, UNUSED int parts, UNUSED int count, UNUSED int result)
