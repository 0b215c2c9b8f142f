// A backup is written to a file that has no name until it is whole, so however the command ends it
// leaves nothing half done. SQLite opens files only by name, so it is given this one through a VFS.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE and memfd_create().

#include "archive/archive.h"
#include "storage/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct vfs_file {
    sqlite3_file base;
    int descriptor;
} vfs_file;

static int descriptor_of(const sqlite3_file *file) {
    return ((const vfs_file *)file)->descriptor;
}

static int close_file(sqlite3_file *file) {
    return close(descriptor_of(file)) == 0 ? SQLITE_OK : SQLITE_IOERR_CLOSE;
}

static int read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    memset(bytes, 0, (size_t)size);
    ssize_t got = pread(descriptor_of(file), bytes, (size_t)size, offset);
    return got == size ? SQLITE_OK : got < 0 ? SQLITE_IOERR_READ : SQLITE_IOERR_SHORT_READ;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    ssize_t put = pwrite(descriptor_of(file), bytes, (size_t)size, offset);
    return put == size ? SQLITE_OK : put >= 0 || errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    return ftruncate(descriptor_of(file), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size) {
    *size = lseek(descriptor_of(file), 0, SEEK_END);
    return *size >= 0 ? SQLITE_OK : SQLITE_IOERR_FSTAT;
}

/// For locks, since nobody else can open the file, and for syncs, since it is synced when whole.
static int do_nothing(sqlite3_file *file, int level) {
    (void)file, (void)level;
    return SQLITE_OK;
}

static int check_lock(sqlite3_file *file, int *is_locked) {
    *is_locked = 0;
    return do_nothing(file, 0);
}

static int control_file(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

/// For the sector size and the device's features.
static int take_default(sqlite3_file *file) {
    (void)file;
    return 0;
}

/// The copy's journal, which stays next to empty, is kept in memory.
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                     int *opened_flags) {
    (void)name;
    static const sqlite3_io_methods methods = {
        1,          close_file, read_file,  write_file,   truncate_file, do_nothing,  measure_file,
        do_nothing, do_nothing, check_lock, control_file, take_default,  take_default};
    int descriptor =
        flags & SQLITE_OPEN_MAIN_DB ? dup(*(int *)vfs->pAppData) : memfd_create("journal", 0);
    *(vfs_file *)file = (vfs_file){{descriptor < 0 ? NULL : &methods}, descriptor};
    if (opened_flags) *opened_flags = flags;
    return descriptor < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int delete_file(sqlite3_vfs *vfs, const char *name, int sync) {
    (void)vfs, (void)name, (void)sync;
    return SQLITE_OK;
}

static int find_file(sqlite3_vfs *vfs, const char *name, int flags, int *found) {
    (void)vfs, (void)name, (void)flags;
    *found = 0;
    return SQLITE_OK;
}

static bool vacuum_into(rp_db *db, int descriptor, rp_error *error) {
    sqlite3_vfs vfs = *sqlite3_vfs_find(NULL);
    vfs.zName = "backup";
    vfs.pAppData = &descriptor;
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    vfs.xAccess = find_file;
    sqlite3_vfs_register(&vfs, false);
    rp_db_run(db, "VACUUM INTO 'file:/backup?vfs=backup'");
    bool copied = rp_db_finish(db, error);
    sqlite3_vfs_unregister(&vfs);
    return copied;
}

static bool write_copy(rp_db *db, const char *copy, rp_error *error) {
    rp_path folder = rp_path_of("%s", copy), draft = rp_path_of("%s.%d.part", copy, getpid());
    int file = open(dirname(folder.text), O_TMPFILE | O_RDWR, 0600);
    bool is_named = file < 0 && errno == EOPNOTSUPP; // NFS and FAT have no files without names.
    if (is_named) file = open(draft.text, O_CREAT | O_EXCL | O_RDWR, 0600);
    if (file < 0) return rp_fail(error, "%s", strerror(errno));
    bool written = vacuum_into(db, file, error);
    if (written &&
        (fsync(file) != 0 || (is_named ? rename(draft.text, copy)
                                       : linkat(AT_FDCWD, rp_path_of("/proc/self/fd/%d", file).text,
                                                AT_FDCWD, copy, AT_SYMLINK_FOLLOW)) != 0)) {
        written = rp_fail(error, "%s", strerror(errno));
    }
    close(file);
    if (is_named && !written) unlink(draft.text);
    return written;
}

bool rp_archive_back_up(const char *path, const char *copy, rp_error *error) {
    if (access(copy, F_OK) == 0) return rp_fail(error, "%s exists; give a new name", copy);
    rp_db *db = rp_schema_inspect(path, false, error);
    if (!db) return rp_fail_in(error, path);
    bool copied = write_copy(db, copy, error);
    rp_db_close(db);
    return copied || rp_fail(error, "cannot write %s: %s", copy, error->message);
}
