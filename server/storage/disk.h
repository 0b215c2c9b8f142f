// The room on the database's disk. As it runs out, uploads stop first, and then new matches, names
// and imports. Last there is a reserve, a file that only takes up space: SQLite needs room even to
// remove rows, so the reserve is given up for that, and for the last commit before a stop.
#pragma once

#include "storage/db.h"
#include "sys/file.h"

#include <stdatomic.h>

typedef struct rp_disk {
    rp_path database;
    _Atomic int64_t free_in_file; ///< Bytes of the database's free pages.
    int64_t reserved;             ///< Bytes that the reserve is known to hold.
} rp_disk;

typedef enum rp_disk_use { RP_DISK_FOR_MATCHES, RP_DISK_FOR_UPLOADS } rp_disk_use;

/// Whether `size` more bytes leave what must stay free after this use. Safe from any thread.
bool rp_disk_has_room(const rp_disk *disk, rp_disk_use use, size_t size, rp_error *error);

// For whoever holds the writing connection:

/// Counts the free pages again.
void rp_disk_measure(rp_disk *disk, rp_db *db);

/// Gives up the reserve if the disk is short of room, and returns whether it is.
bool rp_disk_release_reserve(rp_disk *disk);

/// Takes as much of the reserve as the disk has room for.
void rp_disk_keep_reserve(rp_disk *disk);
