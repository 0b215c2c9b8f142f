// IP addresses and networks. IPv4 ones are held in their IPv6-mapped form.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

typedef struct rp_ip_network {
    struct in6_addr address;
    int prefix_bits; ///< Of the 128.
} rp_ip_network;

bool rp_ip_parse(const char *text, struct in6_addr *address);

/// What counts as one address for limits: an IPv4 address, or an IPv6 network of 64 bits.
struct in6_addr rp_ip_owner(struct in6_addr address);

/// Reads ADDR or ADDR/BITS.
bool rp_ip_network_parse(const char *text, rp_ip_network *network);

/// False if `text` is no address.
bool rp_ip_network_has(const rp_ip_network *network, const char *text);
