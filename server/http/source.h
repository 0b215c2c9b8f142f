#pragma once

#include "archive/read.h"

/// Moves a source whose match has ended from the feed to the database, so that a slow reader does
/// not keep the whole match in memory.
static inline void rp_source_leave_feed(rp_source *source, const char *id) {
    rp_source stored;
    if (!source->live || !source->progress.ended ||
        rp_source_open(&stored, source->archive, id, false, &(rp_error){""}) != RP_FOUND) {
        return;
    }
    rp_source_close(source);
    *source = stored;
}
