#include "net/enet_filter.h"

#include <enet/time.h>
#include <stdbool.h>

void rp_enet_resend_within(ENetPeer *peer, enet_uint32 milliseconds) {
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent); at = at->next) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout <= milliseconds) continue;
        command->roundTripTimeout = milliseconds;
        enet_uint32 due = command->sentTime + milliseconds;
        if (ENET_TIME_LESS(due, peer->nextTimeout)) peer->nextTimeout = due;
    }
}

/// A peer that speaks while half open has missed the answer to its connect, or its reply was lost.
static bool answer_again(const ENetHost *host, ENetPeer *peer) {
    bool again = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT &&
                 peer->address.host == host->receivedAddress.host &&
                 peer->address.port == host->receivedAddress.port;
    if (again) rp_enet_resend_within(peer, 0);
    return again;
}

int ENET_CALLBACK rp_enet_filter(ENetHost *host, ENetEvent *event) {
    (void)event;
    if (host->receivedDataLength < sizeof(ENetProtocolHeader)) return 1;
    size_t slot =
        (host->receivedData[0] << 8 | host->receivedData[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (slot < host->peerCount) answer_again(host, &host->peers[slot]);
    for (size_t i = 0; slot == ENET_PROTOCOL_MAXIMUM_PEER_ID && i < host->peerCount; i++) {
        if (answer_again(host, &host->peers[i])) break;
    }
    return 0;
}
