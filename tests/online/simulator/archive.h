// Stands in for the archive in simulated time: the same requests and feed, kept in memory.
#pragma once

#include "feed/feed.h"
#include "model/requests.h"

typedef struct sim_stored_match {
    char id[RP_MATCH_ID_SIZE];
    rp_buffer file;
    uint32_t tick;
    rp_status status;
    rp_visibility visibility;
} sim_stored_match;

typedef struct sim_stored_room {
    char code[RP_ROOM_CODE_SIZE];
    rp_buffer bytes;
} sim_stored_room;

typedef struct sim_archive {
    rp_queue *requests;
    rp_feed *feed;
    rp_buffer matches, owners;
    rp_buffer rooms; ///< Of sim_stored_room.
} sim_archive;

sim_archive sim_archive_open(void);
void sim_archive_close(sim_archive *archive);

/// Carries out all that has been asked.
void sim_archive_commit(sim_archive *archive);

/// NULL if there is none.
sim_stored_match *sim_archive_find(sim_archive *archive, const char *id);
