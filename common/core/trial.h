// Questions about a match that only its game can answer, asked by playing on with a copy.
#pragma once

#include "core/match.h"

/// Whether an absent player could still change the state within `ticks`, if they came back now.
/// One who is out, or has finished, cannot. It stops at the first difference, so it is quick for
/// one who is still playing.
bool rp_trial_seat_matters(const rp_match *match, int seat, uint32_t ticks);

/// Whether the game would end the match within `ticks`, with no more changes.
bool rp_trial_ends(const rp_match *match, uint32_t ticks);
