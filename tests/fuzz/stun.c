// STUN binding requests, as they reach a host's port.
#include "fuzz.h"

#include "webrtc/bytes.h"
#include "webrtc/stun.h"

#include <nettle/hmac.h>

static const char password[] = "abcdefghijklmnopqrstuvwxyz";
static rp_buffer signed_part; // Of the seed.

bool fuzz_try(rp_bytes input) {
    rp_stun_request request;
    if (!rp_stun_read(input, &request)) return false;
    FUZZ_REQUIRE(!request.user[RP_ICE_USER_SIZE - 1]);
    FUZZ_REQUIRE(!rp_stun_is_signed_by(&request, "another"));
    if (!rp_stun_is_signed_by(&request, password)) return false;

    // No change to what is signed gets through. The header's length is not signed as it is sent.
    FUZZ_REQUIRE(request.signed_part.size == signed_part.size);
    FUZZ_REQUIRE(memcmp(input.data + 4, signed_part.data + 4, signed_part.size - 4) == 0);
    rp_buffer answer = {0};
    rp_stun_answer(&request, password, 1, 2, &answer);
    FUZZ_REQUIRE(rp_get16(answer.data + 2) == answer.size - 20 && answer.size <= input.size);
    rp_buffer_free(&answer);
    return true;
}

void fuzz_make_seeds(void) {
    static const char start[] = "\0\1\0\x40\x21\x12\xa4\x42transaction!"
                                "\0\6\0\x15"
                                "0123456789abcdef:page\0\0\0"
                                "\0\x24\0\4\x6e\0\x1e\xff" // PRIORITY
                                "\0\x25\0\0";              // USE-CANDIDATE
    rp_buffer seed = {0};
    rp_buffer_append(&signed_part, start, sizeof start - 1);
    rp_buffer_append(&seed, start, sizeof start - 1);
    struct hmac_sha1_ctx hmac;
    hmac_sha1_set_key(&hmac, strlen(password), (const uint8_t *)password);
    hmac_sha1_update(&hmac, seed.size, seed.data);
    rp_put32(&seed, 8 << 16 | SHA1_DIGEST_SIZE);
    hmac_sha1_digest(&hmac, SHA1_DIGEST_SIZE, rp_buffer_extend(&seed, SHA1_DIGEST_SIZE));
    rp_buffer_append(&seed,
                     "\x80\x28\0\4"
                     "crc!",
                     8);
    rp_set16(seed.data + 2, seed.size - 20);
    fuzz_add_seed(rp_buffer_bytes(&seed));
    rp_buffer_free(&seed);
}
