#include "storage/parts.h"

enum { PART_SIZE = 1 << 16 };

void rp_parts_append(rp_db *db, int64_t key, size_t start, rp_bytes bytes) {
    for (size_t done = 0; done < bytes.size; done += PART_SIZE) {
        rp_db_run(db, "INSERT INTO parts VALUES (?, ?, ?)", rp_int(key), rp_int(start + done),
                  rp_blob(rp_bytes_up_to(rp_bytes_from(bytes, done), PART_SIZE)));
    }
}

void rp_parts_read(rp_db *db, int64_t key, size_t offset, size_t max_size, rp_buffer *bytes) {
    rp_rows parts = rp_db_query(
        db,
        "SELECT start, bytes FROM parts WHERE match = ?1 AND start < ?2 + ?3 AND start >="
        " (SELECT max(start) FROM parts WHERE match = ?1 AND start <= ?2) ORDER BY start",
        rp_int(key), rp_int(offset), rp_int(max_size));
    for (size_t got = 0; rp_rows_next(parts);) {
        size_t skipped = offset + got - (size_t)rp_rows_int(parts, 0);
        rp_bytes part =
            rp_bytes_up_to(rp_bytes_from(rp_rows_bytes(parts, 1), skipped), max_size - got);
        rp_buffer_append(bytes, part.data, part.size);
        got += part.size;
    }
}

void rp_parts_discard(rp_db *db, int64_t key) {
    rp_db_run(db,
              "DELETE FROM parts WHERE match = ?1"
              " AND start < (SELECT min(start) FROM parts WHERE match = ?1) + ?2",
              rp_int(key), rp_int(RP_SLICE_SIZE));
    rp_parts_set_orphan(db, key,
                        rp_db_number(db, "SELECT 1 FROM parts WHERE match = ?", rp_int(key)));
}

void rp_parts_set_orphan(rp_db *db, int64_t key, bool orphan) {
    rp_db_run(db,
              orphan ? "INSERT OR IGNORE INTO strays VALUES (?)"
                     : "DELETE FROM strays WHERE match = ?",
              rp_int(key));
}
