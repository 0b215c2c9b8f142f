#include "webrtc/sdp.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <string.h>

/// What follows `start` on the first line that begins with it. Empty if none does.
static rp_bytes find_value(rp_bytes text, const char *start) {
    const size_t skipped = strlen(start);
    while (text.size) {
        size_t length = 0;
        while (length < text.size && !strchr("\r\n", text.data[length])) length++;
        if (length >= skipped && strncasecmp((const char *)text.data, start, skipped) == 0) {
            return (rp_bytes){text.data + skipped, length - skipped};
        }
        text = rp_bytes_from(text, length + 1);
    }
    return (rp_bytes){(const uint8_t *)"", 0};
}

bool rp_sdp_read_offer(rp_bytes text, rp_sdp_offer *offer) {
    static const char token[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    const rp_bytes id = find_value(text, "a=mid:");
    const rp_bytes hex = find_value(text, "a=fingerprint:sha-256 ");
    *offer = (rp_sdp_offer){0};
    if (!find_value(text, "m=application ").size || !id.size || id.size >= sizeof offer->media_id) {
        return false;
    }
    memcpy(offer->media_id, id.data, id.size);
    size_t size = 0;
    return strspn(offer->media_id, token) == id.size &&
           sodium_hex2bin(offer->fingerprint.bytes, sizeof offer->fingerprint,
                          (const char *)hex.data, hex.size, ":", &size, NULL) == 0 &&
           size == sizeof offer->fingerprint;
}

void rp_sdp_print_answer(const rp_sdp_answer *answer, rp_buffer *text) {
    enum { HOST_PRIORITY = 2130706431, PRIORITY_STEP = 256 };
    rp_buffer_print(text,
                    "v=0\r\no=- 1 1 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\n"
                    "a=ice-lite\r\na=group:BUNDLE %s\r\n"
                    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\n"
                    "a=mid:%s\r\na=ice-ufrag:%s\r\na=ice-pwd:%s\r\n"
                    "a=setup:passive\r\na=sctp-port:5000\r\na=max-message-size:%d\r\n"
                    "a=fingerprint:sha-256",
                    answer->media_id, answer->media_id, answer->user, answer->password,
                    RP_MAX_CHANNEL_MESSAGE_SIZE);
    for (size_t i = 0; i < sizeof answer->fingerprint; i++) {
        rp_buffer_print(text, "%c%02X", i ? ':' : ' ', answer->fingerprint.bytes[i]);
    }
    for (int i = 0; i < RP_MAX_CANDIDATES; i++) {
        char address[INET_ADDRSTRLEN];
        if (!answer->candidates[i]) continue;
        inet_ntop(AF_INET, &answer->candidates[i], address, sizeof address);
        rp_buffer_print(text, "\r\na=candidate:%d 1 udp %d %s %d typ host", i + 1,
                        HOST_PRIORITY - i * PRIORITY_STEP, address, answer->port);
    }
    rp_buffer_print(text, "\r\na=end-of-candidates\r\n");
}
