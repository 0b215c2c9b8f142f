#include "webrtc/stun.h"

#include "webrtc/bytes.h"

#include <arpa/inet.h>
#include <assert.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <zlib.h>

enum { HEADER_SIZE = 20, LENGTH_AT = 2, COOKIE_AT = 4, ATTRIBUTE_HEADER_SIZE = 4 };
enum { BINDING_REQUEST = 0x0001, BINDING_SUCCESS = 0x0101 };
enum { USERNAME = 0x0006, INTEGRITY = 0x0008, MAPPED_ADDRESS = 0x0020, FINGERPRINT = 0x8028 };
enum { COOKIE = 0x2112a442, FINGERPRINT_MASK = 0x5354554e, IPV4 = 1 };

bool rp_stun_is_request(rp_bytes datagram) {
    return datagram.size >= HEADER_SIZE && rp_get16(datagram.data) == BINDING_REQUEST &&
           rp_get32(datagram.data + COOKIE_AT) == COOKIE &&
           rp_get16(datagram.data + LENGTH_AT) == datagram.size - HEADER_SIZE;
}

bool rp_stun_read(rp_bytes datagram, rp_stun_request *request) {
    *request = (rp_stun_request){0};
    if (!rp_stun_is_request(datagram)) return false;
    for (size_t at = HEADER_SIZE; at + ATTRIBUTE_HEADER_SIZE <= datagram.size;) {
        const uint16_t type = rp_get16(datagram.data + at), size = rp_get16(datagram.data + at + 2);
        const rp_bytes rest = rp_bytes_from(datagram, at + ATTRIBUTE_HEADER_SIZE);
        if (size > rest.size) return false;
        if (type == USERNAME && size >= RP_ICE_USER_SIZE &&
            rest.data[RP_ICE_USER_SIZE - 1] == ':') {
            memcpy(request->user, rest.data, RP_ICE_USER_SIZE - 1);
        } else if (type == INTEGRITY) {
            request->signed_part = rp_bytes_up_to(datagram, at);
            return size == SHA1_DIGEST_SIZE && request->user[0];
        }
        at += ATTRIBUTE_HEADER_SIZE + rp_padded(size);
    }
    return false;
}

/// The header's length is taken to end with the signature, whatever follows that.
static void sign(rp_bytes part, const char *password, uint8_t signature[SHA1_DIGEST_SIZE]) {
    uint8_t length[2];
    rp_set16(length, part.size - HEADER_SIZE + ATTRIBUTE_HEADER_SIZE + SHA1_DIGEST_SIZE);
    struct hmac_sha1_ctx hmac;
    hmac_sha1_set_key(&hmac, strlen(password), (const uint8_t *)password);
    hmac_sha1_update(&hmac, LENGTH_AT, part.data);
    hmac_sha1_update(&hmac, sizeof length, length);
    hmac_sha1_update(&hmac, part.size - COOKIE_AT, part.data + COOKIE_AT);
    hmac_sha1_digest(&hmac, SHA1_DIGEST_SIZE, signature);
}

bool rp_stun_is_signed_by(const rp_stun_request *request, const char *password) {
    const rp_bytes part = request->signed_part;
    uint8_t expected[SHA1_DIGEST_SIZE];
    sign(part, password, expected);
    return memeql_sec(expected, part.data + part.size + ATTRIBUTE_HEADER_SIZE, sizeof expected);
}

static void begin_attribute(rp_buffer *message, uint16_t type, size_t size) {
    rp_put16(message, type);
    rp_put16(message, size);
}

void rp_stun_answer(const rp_stun_request *request, const char *password, uint32_t address,
                    uint16_t port, rp_buffer *answer) {
    enum { ADDRESS_SIZE = 8, CRC_SIZE = 4 };
    assert(!answer->size);
    rp_put16(answer, BINDING_SUCCESS);
    rp_put16(answer, 3 * ATTRIBUTE_HEADER_SIZE + ADDRESS_SIZE + SHA1_DIGEST_SIZE + CRC_SIZE);
    rp_buffer_append(answer, request->signed_part.data + COOKIE_AT, HEADER_SIZE - COOKIE_AT);

    begin_attribute(answer, MAPPED_ADDRESS, ADDRESS_SIZE);
    rp_put16(answer, IPV4);
    rp_put16(answer, port ^ COOKIE >> 16);
    rp_put32(answer, ntohl(address) ^ COOKIE);

    uint8_t signature[SHA1_DIGEST_SIZE];
    sign(rp_buffer_bytes(answer), password, signature);
    begin_attribute(answer, INTEGRITY, sizeof signature);
    rp_buffer_append(answer, signature, sizeof signature);

    const uint32_t crc = (uint32_t)crc32_z(0, answer->data, answer->size);
    begin_attribute(answer, FINGERPRINT, CRC_SIZE);
    rp_put32(answer, crc ^ FINGERPRINT_MASK);
}
