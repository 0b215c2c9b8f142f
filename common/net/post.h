// Encodes, seals and sends; opens and decodes. One serves all the links of a network.
#pragma once

#include "net/datagram.h"
#include "net/message.h"

/// Zero all but `network` to begin.
typedef struct rp_post {
    rp_network *network;
    rp_buffer encoded, sealed, opened;
} rp_post;

/// Destroys the network too.
void rp_post_close(rp_post *post);

// In each, a NULL `secure` means in the clear.

void rp_post_message(rp_post *post, int link, rp_secure *secure, rp_message *message);
void rp_post_datagram(rp_post *post, int link, rp_secure *secure, rp_datagram *datagram);

/// What is read may point into the post or the packet, until the next read.
bool rp_post_read_message(rp_post *post, rp_secure *secure, rp_bytes packet, rp_message *message);
bool rp_post_read_datagram(rp_post *post, rp_secure *secure, rp_bytes packet,
                           rp_datagram *datagram);
