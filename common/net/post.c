#include "net/post.h"

#include <string.h>

void rp_post_close(rp_post *post) {
    post->network->destroy(post->network);
    rp_buffer_free(&post->encoded);
    rp_buffer_free(&post->sealed);
    rp_buffer_free(&post->opened);
}

static void send_encoded(rp_post *post, int link, rp_secure *secure, rp_channel channel) {
    if (secure) rp_secure_seal(secure, channel, rp_buffer_bytes(&post->encoded), &post->sealed);
    post->network->send(post->network, link, channel,
                        rp_buffer_bytes(secure ? &post->sealed : &post->encoded));
    post->encoded.size = 0;
}

void rp_post_message(rp_post *post, int link, rp_secure *secure, rp_message *message) {
    rp_wire wire = rp_wire_writer(&post->encoded);
    rp_wire_message(&wire, message);
    send_encoded(post, link, secure, RP_RELIABLE);
}

void rp_post_datagram(rp_post *post, int link, rp_secure *secure, rp_datagram *datagram) {
    rp_wire wire = rp_wire_writer(&post->encoded);
    rp_wire_datagram(&wire, datagram);
    send_encoded(post, link, secure, RP_UNRELIABLE);
}

static rp_wire open_packet(rp_post *post, rp_secure *secure, rp_channel channel, rp_bytes packet) {
    if (!secure) return rp_wire_reader(packet);
    if (!rp_secure_open(secure, channel, packet, &post->opened)) {
        return (rp_wire){.status = RP_WIRE_INVALID};
    }
    return rp_wire_reader(rp_buffer_bytes(&post->opened));
}

bool rp_post_read_message(rp_post *post, rp_secure *secure, rp_bytes packet, rp_message *message) {
    rp_wire wire = open_packet(post, secure, RP_RELIABLE, packet);
    memset(message, 0, sizeof *message);
    rp_wire_message(&wire, message);
    return rp_wire_finished(&wire);
}

bool rp_post_read_datagram(rp_post *post, rp_secure *secure, rp_bytes packet,
                           rp_datagram *datagram) {
    rp_wire wire = open_packet(post, secure, RP_UNRELIABLE, packet);
    *datagram = (rp_datagram){0};
    rp_wire_datagram(&wire, datagram);
    return rp_wire_finished(&wire);
}
