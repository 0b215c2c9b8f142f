// Rewrites the names in a replay as its bytes go by. A game's build draws whatever names it is fed,
// so this is how a page shows the names that players have now.
#pragma once

#include "core/header.h"

typedef struct rp_renamer rp_renamer;

rp_renamer *rp_renamer_create(void);
void rp_renamer_destroy(rp_renamer *renamer);

/// Names a seat's player, before any bytes are fed. `took_over_at` is the tick at which they took
/// the seat from someone else, or -1. Its earlier players become "Player N", since nothing says
/// what they are called now, and its later ones keep their names.
void rp_renamer_name(rp_renamer *renamer, int seat, const char *name, int32_t took_over_at);

/// Takes the file's next bytes and gives those to pass on, which last until the next call. A part
/// of a record waits for its rest. Damage is passed on, and a wrong checksum stays wrong.
rp_bytes rp_renamer_feed(rp_renamer *renamer, rp_bytes more);
