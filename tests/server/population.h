// Made-up matches in any number, put straight into an archive. Their scores and lengths rise
// together, and with time, which is the hard case for a filter on one and a sort on another.
#pragma once

#include "archive/internal.h"

enum { POPULATION_START = 1704067200, POPULATION_SPAN = 3 * 365 * 24 * 3600 };

/// An archive in a new folder, with the tally game's first build.
typedef struct site {
    rp_path folder, database;
    rp_library library;
    rp_feed *feed;
    rp_archive *archive;
} site;

/// `folder` NULL makes a temporary one.
void site_open(site *self, const char *folder);
/// Opens the same database again, after site_close().
void site_reopen(site *self);
void site_close(site *self);
void site_remove(site *self);

/// The object of match `index` of `count`, for json_decref(). A tenth are played by "Ada".
json_t *population_object(int index, int count);

/// Stores `count` matches. Match `index` gets the key `index + 1`.
void population_store(rp_archive *archive, int count);

/// The entries of a leaderboard of tally, for json_decref().
json_t *population_board(rp_archive *archive, const char *mode, int limit);
