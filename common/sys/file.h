// Files and folders. Paths are UTF-8, and each error names its path.
#pragma once

#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

enum { RP_PATH_SIZE = 4096 };

typedef struct rp_path {
    char text[RP_PATH_SIZE];
} rp_path;

__attribute__((format(printf, 1, 2))) rp_path rp_path_of(const char *format, ...);

/// `name` in $XDG_DATA_HOME/reprise/, or on Windows in %APPDATA%\reprise. Missing folders above it
/// are made, private to their owner.
bool rp_data_path(const char *name, rp_path *path, rp_error *error);

/// The tree that the running program is installed in: the folder above its own.
/// `program` is argv[0].
rp_path rp_install_root(const char *program);

/// Makes a folder and any that are missing above it, private to their owner.
bool rp_make_folders(const char *path, rp_error *error);

/// Zeroed if nothing is there.
typedef struct rp_file_status {
    bool exists, is_file;           ///< A folder, a pipe or a device is no file.
    int64_t size, id;               ///< A file that is replaced gets another id.
    int64_t written_at, changed_at; ///< Seconds since 1970. A copy can keep the first.
} rp_file_status;

rp_file_status rp_file_status_of(const char *path);

typedef struct rp_file_name {
    char text[256];
} rp_file_name;

/// Fills `names` with the rp_file_name of all that end in `suffix`, in any letter case, sorted.
bool rp_folder_list(const char *folder, const char *suffix, rp_buffer *names, rp_error *error);

/// Appends the file to `contents`, and puts a NUL after it that `size` does not count.
/// Refuses one larger than `max_size`.
bool rp_file_read(const char *path, size_t max_size, rp_buffer *contents, rp_error *error);

typedef enum rp_file_access {
    RP_FILE_ORDINARY,
    RP_FILE_PRIVATE,
    RP_FILE_PRIVATE_ONCE, ///< A file that is there already stays, even if it has only just come.
} rp_file_access;

/// Replaces the file whole or not at all.
bool rp_file_write(const char *path, rp_bytes contents, rp_file_access access, rp_error *error);

/// Where this process builds a file that is to become `path`.
rp_path rp_draft_path(const char *path);

/// Opens a file for appending, unbuffered, and locks it until fclose(). NULL sets errno.
FILE *rp_file_open_locked(const char *path);
bool rp_file_is_locked_by_another(const char *path);

/// Waits until what was written is on the disk. A failure sets errno.
bool rp_file_sync(FILE *file);
