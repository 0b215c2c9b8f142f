// Storing the live matches. A commit writes one row for all of them, so its cost hardly depends on
// how many there are. Now and then the rows are folded into each match's own parts.
#pragma once

#include "archive/live.h"

/// Writes what is unsaved, and makes public the matches that are over by `now`, within the caller's
/// transaction.
void rp_journal_write(rp_db *db, rp_live *live, bool fold, rp_time now);

/// Call it, with the same `fold`, once that transaction has been committed.
void rp_journal_written(rp_live *live, bool fold);

/// Adds what the journal holds to matches that have been read from their rows and parts.
void rp_journal_read(rp_db *db, const rp_live *live, const rp_map *matches);

/// Sets the clock that stored times are on to the latest of them. It runs only while the server
/// does, so no change to the time of day can shorten a delay. While a match has one, each commit
/// stores the time, so that a restart takes back nothing that was shown.
void rp_journal_resume_clock(rp_db *db, rp_live *live);
