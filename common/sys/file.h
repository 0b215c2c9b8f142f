// Files and folders. Each error names the path.
#pragma once

#include "core/error.h"
#include "core/memory.h"

enum { RP_PATH_SIZE = 4096 };

typedef struct rp_path {
    char text[RP_PATH_SIZE];
} rp_path;

__attribute__((format(printf, 1, 2))) rp_path rp_path_of(const char *format, ...);

/// `name` in $XDG_DATA_HOME/reprise/, which is made, private to its owner, if it is missing.
bool rp_data_path(const char *name, rp_path *path, rp_error *error);

/// The tree that the running program is installed in: the folder above its own.
/// `program` is argv[0].
rp_path rp_install_root(const char *program);

/// Makes a folder and any that are missing above it, private to their owner.
bool rp_make_folders(const char *path, rp_error *error);

/// Appends the file to `contents`, and puts a NUL after it that `size` does not count.
/// Refuses one larger than `max_size`.
bool rp_file_read(const char *path, size_t max_size, rp_buffer *contents, rp_error *error);

typedef enum rp_file_access { RP_FILE_ORDINARY, RP_FILE_PRIVATE } rp_file_access;

/// Replaces the file whole or not at all.
bool rp_file_write(const char *path, rp_bytes contents, rp_file_access access, rp_error *error);
