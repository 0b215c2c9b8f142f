// An event is a name that matches are grouped under. Nothing else is stored about it.
#pragma once

#include "core/error.h"
#include "net/room.h"

/// Makes typed text an event's name, by the rules for a player's but for its length.
bool rp_event_clean(const char *text, char name[RP_EVENT_SIZE], rp_error *error);

/// What the spellings of one name share. 0 for no event.
typedef int64_t rp_event_key;

rp_event_key rp_event_key_of(const char *name);
