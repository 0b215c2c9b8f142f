// Offers, as they come on a player's WebSocket.
#include "fuzz.h"

#include "webrtc/sdp.h"

static int count_lines(const rp_buffer *text) {
    int count = 0;
    for (size_t i = 0; i < text->size; i++) count += text->data[i] == '\n';
    return count;
}

/// An answer has the lines that an offer is read for, and nothing in an offer can add to them.
bool fuzz_try(rp_bytes input) {
    rp_sdp_offer offer, again;
    if (!rp_sdp_read_offer(input, &offer)) return false;
    rp_buffer plain = {0}, echo = {0};
    rp_sdp_print_answer(&(rp_sdp_answer){"0", "user", "password"}, &plain);
    rp_sdp_print_answer(&(rp_sdp_answer){offer.media_id, "user", "password", offer.fingerprint},
                        &echo);
    FUZZ_REQUIRE(count_lines(&echo) == count_lines(&plain));
    FUZZ_REQUIRE(rp_sdp_read_offer(rp_buffer_bytes(&echo), &again));
    FUZZ_REQUIRE(memcmp(&offer, &again, sizeof offer) == 0);
    rp_buffer_free(&plain);
    rp_buffer_free(&echo);
    return true;
}

#define EIGHT_BYTES "01:23:45:67:89:AB:cd:EF"
#define FINGERPRINT \
    "a=fingerprint:sha-256 " EIGHT_BYTES ":" EIGHT_BYTES ":" EIGHT_BYTES ":" EIGHT_BYTES
#define MEDIA "m=application 9 UDP/DTLS/SCTP webrtc-datachannel"

void fuzz_make_seeds(void) {
    fuzz_add_text("v=0\r\ns=-\r\n" MEDIA "\r\na=ice-ufrag:page\r\n" FINGERPRINT "\r\na=mid:0\r\n");
    fuzz_add_text(FINGERPRINT "\n" MEDIA "\na=mid:a-long_name-for-the-data-channel");
}
