// What `status` and `bans` print. Each appends lines of text.
#pragma once

#include "admin/admin.h"

/// The server must be running.
void rp_report_status(const rp_admin *admin, bool as_json, rp_buffer *text);

bool rp_report_bans(const rp_admin *admin, rp_buffer *text, rp_error *error);
