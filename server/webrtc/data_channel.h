// A host's WebRTC data channels, which carry browsers' datagrams on ENet's port. The host is the
// only other end, and sends only to an address from which the browser has spoken.
#pragma once

#include "udp/enet_network.h"

typedef struct rp_webrtc rp_webrtc;
typedef struct rp_data_channel rp_data_channel;

typedef struct rp_webrtc_config {
    rp_network *enet;
    int port;
    void (*send_answer)(void *owner, rp_bytes text);
    void (*take_message)(void *owner, rp_bytes message);
} rp_webrtc_config;

/// Where a browser may reach the host by UDP.
typedef struct rp_webrtc_candidates {
    uint32_t address; ///< IPv4, in network byte order, or 0.
    /// A host name or a URL to look up, or NULL. It is the same for every channel, and outlasts it.
    const char *name;
} rp_webrtc_candidates;

rp_webrtc *rp_webrtc_create(const rp_webrtc_config *config);
/// Close its channels first.
void rp_webrtc_destroy(rp_webrtc *webrtc);

/// Offer it each datagram that comes to the port. Returns false if that is not WebRTC's.
bool rp_webrtc_take(rp_webrtc *webrtc, rp_udp_path path, rp_bytes datagram);
/// Call it each round.
void rp_webrtc_check_timers(rp_webrtc *webrtc, rp_time now);

/// NULL if `offer` is not one for a data channel. The answer is sent once `candidates` are known.
rp_data_channel *rp_data_channel_open(rp_webrtc *webrtc, rp_bytes offer,
                                      rp_webrtc_candidates candidates, void *owner);
/// Safe on NULL.
void rp_data_channel_close(rp_data_channel *channel);

/// Sends at once. Returns false, sending nothing, if the message is too large or the channel is
/// not open, or while the browser does not acknowledge what it was sent.
bool rp_data_channel_send(rp_data_channel *channel, rp_bytes message, rp_time now);
