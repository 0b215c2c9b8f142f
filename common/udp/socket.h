// What a UDP socket must do that ENet has no call for.
#pragma once

#include <enet/enet.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RP_MAX_WAITED_SOCKETS = 32 };

/// Until one of the sockets is readable. Any of them may be ENET_SOCKET_NULL.
void rp_udp_wait(const ENetSocket *sockets, int count, int milliseconds);

// The rest is for a server, which runs only on Linux.

/// Has the kernel drop datagrams that are empty or larger than `size`.
void rp_udp_accept_up_to(ENetSocket socket, size_t size);

/// Lets this user's sockets share a port if each has asked to. Called only after binding, it
/// leaves a port that is in use an error.
void rp_udp_share_port(ENetSocket socket);

/// Prepares a socket for rp_udp_take_destination().
void rp_udp_report_destinations(ENetSocket socket);
/// Discards one datagram, and gives the local address that it was sent to, in network byte order.
/// False if none is waiting.
bool rp_udp_take_destination(ENetSocket socket, uint32_t *address);
