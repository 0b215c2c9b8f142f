// What a UDP socket must do that ENet has no call for. All of it is particular to Linux.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Has the kernel drop datagrams that are empty or larger than `size`.
void rp_udp_accept_up_to(int socket, size_t size);

/// Lets this user's sockets share a port if each has asked to. Called only after binding, it
/// leaves a port that is in use an error.
void rp_udp_share_port(int socket);

/// Prepares a socket for rp_udp_take_destination().
void rp_udp_report_destinations(int socket);
/// Discards one datagram, and gives the local address that it was sent to, in network byte order.
/// False if none is waiting.
bool rp_udp_take_destination(int socket, uint32_t *address);
