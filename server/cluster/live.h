// Live matches, from a host's feed to every web node's. Only what the host's own spectators may see
// is sent, so privacy and delay need nothing more. A message has a piece of each match that has
// news, and NATS keeps none: a node that lacks earlier bytes replies with a piece that has only the
// id and an offset, and the host goes back to there.
#pragma once

#include "core/header.h"
#include "core/wire.h"

#define RP_LIVE_SUBJECT "reprise.live"

typedef struct rp_piece {
    char id[RP_MATCH_ID_SIZE];
    uint64_t offset;
    rp_bytes bytes;
    bool is_latest;  ///< Its bytes end where the host's do.
    uint32_t tick;   ///< How far they then play.
    rp_bytes object; ///< Now and then, the match's.
} rp_piece;

static inline void rp_wire_piece(rp_wire *wire, rp_piece *piece) {
    rp_wire_raw(wire, piece->id, RP_MATCH_ID_LENGTH);
    rp_wire_u64(wire, &piece->offset);
    rp_wire_bytes(wire, &piece->bytes);
    rp_wire_bool(wire, &piece->is_latest);
    rp_wire_u32(wire, &piece->tick);
    rp_wire_bytes(wire, &piece->object);
}
