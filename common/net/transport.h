// Encodes, seals and sends packets, and the reverse, for all the links of a network. For a new kind
// of link, see network.h.
#pragma once

#include "net/datagram.h"
#include "net/message.h"

/// Zero all but `network` to begin.
typedef struct rp_transport {
    rp_network *network;
    rp_buffer encoded, sealed, opened;
} rp_transport;

/// Destroys the network too.
void rp_transport_close(rp_transport *transport);

// In each, a NULL `secure` means in the clear.

void rp_transport_message(rp_transport *transport, int link, rp_secure *secure,
                          rp_message *message);
void rp_transport_datagram(rp_transport *transport, int link, rp_secure *secure,
                           rp_datagram *datagram);

/// What is read may point into the transport or the packet, until the next read.
bool rp_transport_read_message(rp_transport *transport, rp_secure *secure, rp_bytes packet,
                               rp_message *message);
bool rp_transport_read_datagram(rp_transport *transport, rp_secure *secure, rp_bytes packet,
                                rp_datagram *datagram);
