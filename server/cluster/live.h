// Live matches, from the hosts' feeds to the web nodes'. Only what a host's own spectators may see
// is sent, so privacy and delay need nothing more. NATS keeps none of it.
//
// Every web node gets each host's index, which has a few bytes a second for each match. It asks
// for a match's log only while someone there reads it, and the host then sends it to that node.
#pragma once

#include "core/wire.h"
#include "replication/mirror.h"

/// From each host, with its own subject to reply to: pieces that have no bytes.
#define RP_INDEX_SUBJECT "reprise.web.all"
/// Followed by a web node's name: pieces of the logs that it has asked for.
#define RP_WEB_PREFIX "reprise.web."
/// Followed by a host's name, or by "all": requests, with the web node's subject to reply to.
#define RP_HOST_PREFIX "reprise.host."

/// A log is sent for so long after it was last asked for.
#define RP_WATCH_LIFE (5 * RP_SECOND)

typedef struct rp_piece {
    char id[RP_MATCH_ID_SIZE];
    rp_live_summary summary;
    bool has_log;
    uint64_t offset;
    rp_bytes bytes;
    bool is_latest; ///< Its bytes end where the host's do, and play to the summary's tick.
} rp_piece;

static inline void rp_wire_piece(rp_wire *wire, rp_piece *piece) {
    rp_live_summary *summary = &piece->summary;
    rp_wire_raw(wire, piece->id, RP_MATCH_ID_LENGTH);
    rp_wire_u32(wire, &summary->tick);
    rp_wire_u32(wire, &summary->revision);
    rp_wire_bytes(wire, &summary->object);
    if (summary->object.size) rp_wire_bool(wire, &summary->is_whole);
    if (summary->object.size) rp_wire_u64(wire, (uint64_t *)&summary->score);
    rp_wire_bool(wire, &piece->has_log);
    if (!piece->has_log) return;
    rp_wire_u64(wire, &piece->offset);
    rp_wire_bytes(wire, &piece->bytes);
    rp_wire_bool(wire, &piece->is_latest);
}

/// A message with no requests asks for the whole of every match's object.
typedef struct rp_live_request {
    char id[RP_MATCH_ID_SIZE];
    bool wants_log; ///< From `offset` on. Otherwise only the whole object.
    uint64_t offset;
} rp_live_request;

static inline void rp_wire_live_request(rp_wire *wire, rp_live_request *request) {
    rp_wire_raw(wire, request->id, RP_MATCH_ID_LENGTH);
    rp_wire_bool(wire, &request->wants_log);
    rp_wire_u64(wire, &request->offset);
}
