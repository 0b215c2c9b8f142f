// Messages that lie over any screen for a while.
#pragma once

#include "ui/canvas.h"

enum { RP_MAX_NOTICES = 4 };

typedef struct rp_notice {
    rp_error words;
    bool is_fault;
    bool is_quoted; ///< Someone's own words, which are shown as they are, and for longer.
    rp_time until;
    bool logged;
} rp_notice;

/// Zeroed, it is empty.
typedef struct rp_notices {
    rp_notice items[RP_MAX_NOTICES];
    int count;
} rp_notices;

/// A message that is already up only stays longer.
void rp_notices_add(rp_notices *notices, rp_notice notice, rp_time now);

/// Returns whether any went.
bool rp_notices_expire(rp_notices *notices, rp_time now);

/// Copies the new ones to standard error.
void rp_notices_log(rp_notices *notices);

void rp_draw_notices(rp_canvas *canvas, const rp_notices *notices);

/// An error's message with a capital letter and a full stop.
rp_error rp_as_sentence(const rp_error *error);
