// What travels on the unreliable channel. docs/protocol.md has the bytes.
#pragma once

#include "net/flow.h"

typedef enum rp_datagram_type {
    RP_DATAGRAM_PING,   ///< From a client that is not playing; the server sends it back.
    RP_DATAGRAM_INPUT,  ///< From a player.
    RP_DATAGRAM_UPDATE, ///< To a player.
} rp_datagram_type;

typedef struct rp_datagram {
    rp_datagram_type type;
    uint8_t seating; ///< Tells this match's datagrams from those of an earlier one.
    rp_segment segment;

    /// The client's clock in milliseconds, wrapping. An update echoes the newest one once.
    bool has_stamp;
    uint16_t stamp;

    // Only in an update:
    int32_t stamp_tick;  ///< The first tick that a change sent with `stamp` could land on.
    uint32_t stamp_held; ///< Milliseconds between that datagram's arrival and this one.
    bool confirms;       ///< The log up to the segment's end is all there is before `tick`.
    uint32_t tick;
    uint32_t hash;     ///< The low bits of the state's, at `tick`.
    bool wants_answer; ///< The server has not heard from the client lately.
} rp_datagram;

void rp_wire_datagram(rp_wire *wire, rp_datagram *datagram);
