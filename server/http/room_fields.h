// Reading the body of POST /api/rooms. Each error names the field.
#pragma once

#include "http/http.h"
#include "model/room_plan.h"

/// Fills in a zeroed room's settings and plan. Free its entrants either way. It goes by the games'
/// descriptions, since a web node need not have them installed.
bool rp_room_fields_read(const rp_http_config *config, const json_t *body, rp_new_room *room,
                         rp_error *error);
