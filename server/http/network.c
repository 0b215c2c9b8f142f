#include "http/network.h"

#include "format/number.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

bool rp_ip_parse(const char *text, struct in6_addr *address) {
    *address = (struct in6_addr){.s6_addr = {[10] = 0xff, 0xff}};
    return inet_pton(AF_INET, text, &address->s6_addr[12]) || inet_pton(AF_INET6, text, address);
}

struct in6_addr rp_ip_owner(struct in6_addr address) {
    enum { NETWORK_SIZE = 8 };
    if (!IN6_IS_ADDR_V4MAPPED(&address)) memset(address.s6_addr + NETWORK_SIZE, 0, NETWORK_SIZE);
    return address;
}

bool rp_ip_network_parse(const char *text, rp_ip_network *network) {
    char address[INET6_ADDRSTRLEN + 1];
    int length = (int)strcspn(text, "/"), width = strchr(text, ':') ? 128 : 32;
    snprintf(address, sizeof address, "%.*s", length, text);
    int64_t bits = width;
    if (text[length] && !rp_parse_integer(text + length + 1, 0, width, &bits)) return false;
    network->prefix_bits = 128 - width + (int)bits;
    return rp_ip_parse(address, &network->address);
}

bool rp_ip_network_has(const rp_ip_network *network, const char *text) {
    struct in6_addr address;
    if (!rp_ip_parse(text, &address)) return false;
    for (int bit = 0; bit < network->prefix_bits; bit++) {
        int difference = address.s6_addr[bit / 8] ^ network->address.s6_addr[bit / 8];
        if (difference & 0x80 >> bit % 8) return false;
    }
    return true;
}
