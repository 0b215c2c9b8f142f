// Finds values in the compact JSON that the archive stores, where they lie. Building each object as
// a tree would take most of an export's time.
#pragma once

#include "core/memory.h"

/// Makes `items` the rp_bytes of each element of an array, or each `"name":value` of an object.
/// What follows its end is ignored.
void rp_compact_split(rp_bytes json, rp_buffer *items);

/// The value of one of an object's items, without its quotes but still escaped. Empty if there is
/// none.
rp_bytes rp_compact_member(const rp_buffer *items, const char *name);
