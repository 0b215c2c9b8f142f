// An event's standings, worked out from its ended matches. So none is ahead of its room's delay.
#pragma once

#include "storage/db.h"

/// The object of /api/events/NAME, for json_decref(). It reads every match of the event.
json_t *rp_event_standings(rp_db *db, const char *name);
