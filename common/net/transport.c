#include "net/transport.h"

#include <string.h>

void rp_transport_close(rp_transport *transport) {
    transport->network->destroy(transport->network);
    rp_buffer_free(&transport->encoded);
    rp_buffer_free(&transport->sealed);
    rp_buffer_free(&transport->opened);
}

static void send_encoded(rp_transport *transport, int link, rp_secure *secure, rp_channel channel) {
    if (secure)
        rp_secure_seal(secure, channel, rp_buffer_bytes(&transport->encoded), &transport->sealed);
    transport->network->send(transport->network, link, channel,
                             rp_buffer_bytes(secure ? &transport->sealed : &transport->encoded));
    transport->encoded.size = 0;
}

void rp_transport_message(rp_transport *transport, int link, rp_secure *secure,
                          rp_message *message) {
    rp_wire wire = rp_wire_writer(&transport->encoded);
    rp_wire_message(&wire, message);
    send_encoded(transport, link, secure, RP_RELIABLE);
}

void rp_transport_datagram(rp_transport *transport, int link, rp_secure *secure,
                           rp_datagram *datagram) {
    rp_wire wire = rp_wire_writer(&transport->encoded);
    rp_wire_datagram(&wire, datagram);
    send_encoded(transport, link, secure, RP_UNRELIABLE);
}

static rp_wire open_packet(rp_transport *transport, rp_secure *secure, rp_channel channel,
                           rp_bytes packet) {
    if (!secure) return rp_wire_reader(packet);
    if (!rp_secure_open(secure, channel, packet, &transport->opened)) {
        return (rp_wire){.status = RP_WIRE_INVALID};
    }
    return rp_wire_reader(rp_buffer_bytes(&transport->opened));
}

bool rp_transport_read_message(rp_transport *transport, rp_secure *secure, rp_bytes packet,
                               rp_message *message) {
    rp_wire wire = open_packet(transport, secure, RP_RELIABLE, packet);
    memset(message, 0, sizeof *message);
    rp_wire_message(&wire, message);
    return rp_wire_finished(&wire);
}

bool rp_transport_read_datagram(rp_transport *transport, rp_secure *secure, rp_bytes packet,
                                rp_datagram *datagram) {
    rp_wire wire = open_packet(transport, secure, RP_UNRELIABLE, packet);
    *datagram = (rp_datagram){0};
    rp_wire_datagram(&wire, datagram);
    return rp_wire_finished(&wire);
}
