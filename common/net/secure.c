// Browsers run this over TweetNaCl, so it calls only what that has too. web/js/sodium.js has the
// list.
#include "net/secure.h"

#include "core/wire.h"

#include <sodium.h>
#include <string.h>

enum { TAG_SIZE = crypto_secretbox_MACBYTES, REPLAY_WINDOW = 64 };

rp_identity rp_identity_from_seed(const uint8_t seed[RP_KEY_SIZE]) {
    rp_identity identity;
    if (sodium_init() < 0) abort();
    crypto_sign_seed_keypair(identity.key, identity.secret, seed);
    return identity;
}

void rp_random_code(char *text, size_t length) {
    static const char alphabet[32] = "0123456789abcdefghjkmnpqrstvwxyz";
    randombytes_buf(text, length);
    for (size_t i = 0; i < length; i++) text[i] = alphabet[(uint8_t)text[i] % sizeof alphabet];
    text[length] = '\0';
}

void rp_secure_begin(rp_secure *secure, rp_side side) {
    *secure = (rp_secure){.side = side};
    rp_handshake *handshake = &secure->handshake;
    randombytes_buf(secure->exchange_secret, sizeof secure->exchange_secret);
    crypto_scalarmult_base(side == RP_SIDE_CLIENT ? handshake->client_exchange
                                                  : handshake->server_exchange,
                           secure->exchange_secret);
}

bool rp_secure_agree(rp_secure *secure) {
    const rp_handshake *handshake = &secure->handshake;
    const bool is_client = secure->side == RP_SIDE_CLIENT;
    uint8_t material[3][RP_KEY_SIZE], keys[2][RP_KEY_SIZE];
    int failed =
        crypto_scalarmult(material[0], secure->exchange_secret,
                          is_client ? handshake->server_exchange : handshake->client_exchange);
    memcpy(material[1], handshake->client_exchange, RP_KEY_SIZE);
    memcpy(material[2], handshake->server_exchange, RP_KEY_SIZE);
    crypto_hash_sha512((uint8_t *)keys, (const uint8_t *)material, sizeof material);
    memcpy(secure->send_key, keys[is_client], RP_KEY_SIZE);
    memcpy(secure->receive_key, keys[!is_client], RP_KEY_SIZE);
    sodium_memzero(material, sizeof material);
    sodium_memzero(keys, sizeof keys);
    sodium_memzero(secure->exchange_secret, sizeof secure->exchange_secret);
    return !failed;
}

/// The label keeps one side's signature from ever passing as the other's.
typedef struct statement {
    char label[16];
    rp_handshake handshake;
} statement;

static statement statement_of(const rp_secure *secure, bool by_client) {
    return by_client ? (statement){"reprise client", secure->handshake}
                     : (statement){"reprise server", secure->handshake};
}

void rp_secure_sign(const rp_secure *secure, const rp_identity *identity,
                    uint8_t signature[RP_SIGNATURE_SIZE]) {
    statement ours = statement_of(secure, secure->side == RP_SIDE_CLIENT);
    crypto_sign_detached(signature, NULL, (const uint8_t *)&ours, sizeof ours, identity->secret);
}

bool rp_secure_check(const rp_secure *secure, const uint8_t key[RP_KEY_SIZE],
                     const uint8_t signature[RP_SIGNATURE_SIZE]) {
    statement theirs = statement_of(secure, secure->side != RP_SIDE_CLIENT);
    return crypto_sign_verify_detached(signature, (const uint8_t *)&theirs, sizeof theirs, key) ==
           0;
}

typedef struct nonce {
    uint8_t bytes[crypto_secretbox_NONCEBYTES];
} nonce;

static nonce nonce_of(rp_channel channel, uint64_t number) {
    nonce made = {{(uint8_t)channel}};
    for (int i = 0; i < 8; i++) made.bytes[4 + i] = (uint8_t)(number >> (8 * i));
    return made;
}

void rp_secure_seal(rp_secure *secure, rp_channel channel, rp_bytes plain, rp_buffer *packet) {
    uint64_t number = secure->sent[channel]++;
    packet->size = 0;
    rp_wire wire = rp_wire_writer(packet);
    if (channel == RP_UNRELIABLE) rp_wire_u64(&wire, &number);
    nonce once = nonce_of(channel, number);
    crypto_secretbox_easy(rp_buffer_extend(packet, plain.size + TAG_SIZE), plain.data, plain.size,
                          once.bytes, secure->send_key);
}

static bool is_new(const rp_secure *secure, rp_channel channel, uint64_t number) {
    if (number >= secure->received[channel]) return number != UINT64_MAX;
    uint64_t age = secure->received[channel] - 1 - number;
    return age < REPLAY_WINDOW && !(secure->opened[channel] >> age & 1);
}

static void mark_opened(rp_secure *secure, rp_channel channel, uint64_t number) {
    if (number >= secure->received[channel]) {
        uint64_t leap = number + 1 - secure->received[channel];
        secure->opened[channel] = leap < REPLAY_WINDOW ? secure->opened[channel] << leap : 0;
        secure->received[channel] = number + 1;
    }
    secure->opened[channel] |= UINT64_C(1) << (secure->received[channel] - 1 - number);
}

bool rp_secure_open(rp_secure *secure, rp_channel channel, rp_bytes packet, rp_buffer *plain) {
    uint64_t number = secure->received[channel];
    rp_wire wire = rp_wire_reader(packet);
    if (channel == RP_UNRELIABLE) rp_wire_u64(&wire, &number);
    rp_bytes sealed = wire.input;
    if (wire.status != RP_WIRE_OK || !is_new(secure, channel, number) || sealed.size < TAG_SIZE) {
        return false;
    }
    plain->size = 0;
    nonce once = nonce_of(channel, number);
    if (crypto_secretbox_open_easy(rp_buffer_extend(plain, sealed.size - TAG_SIZE), sealed.data,
                                   sealed.size, once.bytes, secure->receive_key) != 0) {
        return false;
    }
    mark_opened(secure, channel, number);
    return true;
}
