// Questions about a match that only its game can answer, asked by playing on with a copy.
#pragma once

#include "core/match.h"

/// Whether an absent player could still make a lasting difference, if they came back now. One who
/// is out, or has finished, cannot. Each round presses their controls at random and takes about
/// half a second of the match. The first that makes a difference is the last.
bool rp_trial_seat_matters(const rp_match *match, int seat, int rounds);

/// Whether the game would end the match within `ticks`, with no more changes.
bool rp_trial_ends(const rp_match *match, uint32_t ticks);
