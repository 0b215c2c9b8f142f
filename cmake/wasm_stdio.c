// The C library's snprintf() brings in its streams, and they would have a game's WebAssembly import
// these three system calls. Defining them leaves it with no imports. What a game prints is lost.

enum { BAD_DESCRIPTOR = 8 };

int __imported_wasi_snapshot_preview1_fd_close(int descriptor) {
    return BAD_DESCRIPTOR;
}

int __imported_wasi_snapshot_preview1_fd_seek(int descriptor, long long offset, int from, int out) {
    return BAD_DESCRIPTOR;
}

int __imported_wasi_snapshot_preview1_fd_write(int descriptor, int parts, int count, int out) {
    return BAD_DESCRIPTOR;
}
