// The C library's snprintf() and printf() would have a game's WebAssembly import these system
// calls. Defining them leaves it with no imports. What a game prints in a browser is lost.

enum { BAD_DESCRIPTOR = 8 };

int __imported_wasi_snapshot_preview1_fd_close(int descriptor) {
    return BAD_DESCRIPTOR;
}

int __imported_wasi_snapshot_preview1_fd_fdstat_get(int descriptor, int out) {
    return BAD_DESCRIPTOR;
}

int __imported_wasi_snapshot_preview1_fd_seek(int descriptor, long long offset, int from, int out) {
    return BAD_DESCRIPTOR;
}

int __imported_wasi_snapshot_preview1_fd_write(int descriptor, int parts, int count, int out) {
    return BAD_DESCRIPTOR;
}
