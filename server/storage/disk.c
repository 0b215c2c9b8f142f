#include "storage/disk.h"

#include <fcntl.h>
#include <reprise/fixed.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/// What is free on a disk, and the sizes that follow from how large it is. All are in bytes.
typedef struct space {
    int64_t free;
    int64_t reserve;
    int64_t margins[2]; ///< What must stay free beside the reserve, by rp_disk_use.
} space;

static space space_of(const rp_disk *disk) {
    struct statvfs status;
    // A file system that gives no size gets no margins.
    if (statvfs(disk->database.text, &status) != 0 || !status.f_blocks) {
        return (space){.free = INT64_MAX / 2};
    }
    int64_t size = (int64_t)status.f_blocks * (int64_t)status.f_frsize;
    return (space){(int64_t)status.f_bavail * (int64_t)status.f_frsize,
                   rp_min(size / 4, INT64_C(32) * MIB),
                   {[RP_DISK_FOR_MATCHES] = rp_min(size / 8, INT64_C(256) * MIB),
                    [RP_DISK_FOR_UPLOADS] = rp_min(size / 4, INT64_C(1024) * MIB)}};
}

bool rp_disk_has_room(const rp_disk *disk, rp_disk_use use, size_t size, rp_error *error) {
    space now = space_of(disk);
    if (now.free + disk->free_in_file - (int64_t)size >= now.margins[use]) return true;
    return use == RP_DISK_FOR_UPLOADS
               ? rp_fail(error, "the server's disk has no more room for uploads")
               : rp_fail(error, "the disk is full, but for what the running matches need");
}

void rp_disk_measure(rp_disk *disk, rp_db *db) {
    int64_t size = rp_db_number(db, "PRAGMA freelist_count") * rp_db_number(db, "PRAGMA page_size");
    if (rp_db_finish(db, &(rp_error){""})) disk->free_in_file = size;
}

static rp_path reserve_path(const rp_disk *disk) {
    return rp_path_of("%s-reserve", disk->database.text);
}

bool rp_disk_release_reserve(rp_disk *disk) {
    space now = space_of(disk);
    if (now.free >= now.reserve) return false;
    unlink(reserve_path(disk).text);
    disk->reserved = 0;
    return true;
}

void rp_disk_keep_reserve(rp_disk *disk) {
    space now = space_of(disk);
    // Free pages are of no use without room for the write-ahead log, so they free half the reserve.
    int64_t wanted = rp_max(now.reserve / 2, now.reserve - disk->free_in_file / MIB * MIB);
    if (disk->reserved == wanted) return;
    int file = open(reserve_path(disk).text, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0) return;
    struct stat status;
    if (fstat(file, &status) == 0) {
        int64_t size = rp_min(wanted, status.st_size + now.free);
        int failed = size > status.st_size ? posix_fallocate(file, 0, size) : ftruncate(file, size);
        if (!failed) disk->reserved = size;
    }
    close(file);
}
