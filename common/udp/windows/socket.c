#include "udp/socket.h"

#include <stdlib.h>

void rp_udp_wait(const ENetSocket *sockets, int count, int milliseconds) {
    fd_set waited = {0};
    for (int i = 0; i < count; i++) {
        if (sockets[i] != ENET_SOCKET_NULL) FD_SET(sockets[i], &waited);
    }
    if (waited.fd_count) {
        select(0, &waited, NULL, NULL, &(TIMEVAL){milliseconds / 1000, milliseconds % 1000 * 1000});
    } else {
        Sleep((DWORD)milliseconds); // select() refuses to wait for nothing.
    }
}

// Nothing listens on Windows.

void rp_udp_accept_up_to(ENetSocket socket, size_t size) {
    (void)socket, (void)size;
    abort();
}

void rp_udp_share_port(ENetSocket socket) {
    (void)socket;
    abort();
}

void rp_udp_report_destinations(ENetSocket socket) {
    (void)socket;
    abort();
}

bool rp_udp_take_destination(ENetSocket socket, uint32_t *address) {
    (void)socket, (void)address;
    abort();
}
