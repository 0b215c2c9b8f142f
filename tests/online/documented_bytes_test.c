// Holds the byte examples in docs/ against the code.
#include "net/transport.h"
#include "support/testing.h"

#include <sodium.h>
#include <string.h>

static void assert_documented(const char *page, const char *name, const rp_buffer *bytes) {
    rp_buffer text = {0}, expected = {0};
    rp_path path = rp_path_of(REPRISE_SOURCE "/docs/%s.md", page);
    assert_true(rp_file_read(path.text, 1 << 20, &text, &(rp_error){""}));
    rp_buffer_print(&expected, "```hex %s\n", name);
    for (size_t i = 0; i < bytes->size; i++) {
        bool ends_line = i % 32 == 31 || i + 1 == bytes->size;
        rp_buffer_print(&expected, "%02x%c", bytes->data[i], ends_line ? '\n' : ' ');
    }
    rp_buffer_print(&expected, "```");
    if (!strstr((char *)text.data, (char *)expected.data)) {
        fail_msg("%s lacks:\n%s", path.text, expected.data);
    }
    rp_buffer_free(&text);
    rp_buffer_free(&expected);
}

static rp_buffer encoded, sealed;

static rp_buffer *encode(rp_message *message, rp_datagram *datagram) {
    rp_wire wire = rp_wire_writer(&encoded);
    encoded.size = 0;
    if (message) rp_wire_message(&wire, message);
    if (datagram) rp_wire_datagram(&wire, datagram);
    return &encoded;
}

static rp_identity identity_of(uint8_t filler) {
    uint8_t seed[RP_KEY_SIZE];
    return rp_identity_from_seed(memset(seed, filler, sizeof seed));
}

static rp_secure side_of(rp_side side) {
    rp_secure secure = {.side = side};
    memcpy(secure.handshake.server_key, identity_of(3).key, RP_KEY_SIZE);
    uint8_t *secret = secure.exchange_secret;
    assert_false(
        crypto_scalarmult_base(secure.handshake.client_exchange, memset(secret, 2, RP_KEY_SIZE)));
    assert_false(
        crypto_scalarmult_base(secure.handshake.server_exchange, memset(secret, 4, RP_KEY_SIZE)));
    memset(secret, side == RP_SIDE_CLIENT ? 2 : 4, RP_KEY_SIZE);
    assert_true(rp_secure_agree(&secure));
    return secure;
}

static rp_message greeting(rp_message_type type, const rp_secure *secure, uint8_t identity_filler) {
    const rp_identity identity = identity_of(identity_filler);
    const rp_handshake *keys = &secure->handshake;
    rp_message message = {type, .handshake = {RP_PROTOCOL_VERSION, .instance = 5}};
    memcpy(message.handshake.exchange,
           type == RP_HELLO ? keys->client_exchange : keys->server_exchange, RP_KEY_SIZE);
    memcpy(message.handshake.key, identity.key, RP_KEY_SIZE);
    rp_secure_sign(secure, &identity, message.handshake.signature);
    return message;
}

static void the_hello(void **state) {
    (void)state;
    rp_secure client = side_of(RP_SIDE_CLIENT);
    rp_message hello = greeting(RP_HELLO, &client, 1);
    assert_documented("protocol", "hello", encode(&hello, NULL));
}

static void the_welcome(void **state) {
    (void)state;
    rp_secure server = side_of(RP_SIDE_SERVER);
    rp_message welcome = greeting(RP_WELCOME, &server, 3);
    assert_documented("protocol", "welcome", encode(&welcome, NULL));
}

static void the_login(void **state) {
    (void)state;
    rp_secure client = side_of(RP_SIDE_CLIENT);
    rp_message login = greeting(RP_LOGIN, &client, 1);
    rp_secure_seal(&client, RP_RELIABLE, rp_buffer_bytes(encode(&login, NULL)), &sealed);
    assert_documented("protocol", "login", &sealed);
}

static void the_join(void **state) {
    (void)state;
    rp_message join = {RP_JOIN, 1,
                       .join.wanted = {.settings.rules = {"heights", 1, "classic", .seat_count = 2},
                                       .ready = true,
                                       .player_count = 1,
                                       .players = {{"ada"}}}};
    assert_documented("protocol", "join", encode(&join, NULL));
}

static const uint8_t change[] = {(30 * 2 + 1) * 3 + 2};
static rp_datagram input = {RP_DATAGRAM_INPUT, 1, {70, false, 0, {change, 1}}, true, 1000};

static void the_input(void **state) {
    (void)state;
    assert_documented("protocol", "input", encode(NULL, &input));
}

static void the_sealed_input(void **state) {
    (void)state;
    rp_secure client = side_of(RP_SIDE_CLIENT);
    rp_secure_seal(&client, RP_UNRELIABLE, rp_buffer_bytes(encode(NULL, &input)), &sealed);
    assert_documented("protocol", "sealed-input", &sealed);
}

static void the_update(void **state) {
    (void)state;
    rp_datagram update = {RP_DATAGRAM_UPDATE,
                          1,
                          {1, false, 70, {change, 1}},
                          .has_stamp = true,
                          .stamp = 1000,
                          .stamp_tick = 28,
                          .stamp_held = 33,
                          .confirms = true,
                          .tick = 31,
                          .hash = 0x11223344};
    assert_documented("protocol", "update", encode(NULL, &update));
}

static void the_replay(void **state) {
    (void)state;
    const rp_header header = test_header(test_game("arena"), NULL, 1, 7);
    rp_recording recording;
    assert_true(rp_recording_start(&recording, test_game("arena"), &header, &(rp_error){""}));
    for (int tick = 0; tick < 20; tick++) {
        rp_input held = {.held = tick >= 12 ? 1 << 4 : 0, .values = {tick >= 10 ? 3 : 0}};
        rp_recording_set_input(&recording, 0, &held);
        rp_recording_step(&recording);
    }
    rp_recording_abandon(&recording);
    assert_documented("replay-format", "replay", &recording.file);
    rp_recording_free(&recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hello),  cmocka_unit_test(the_welcome),
        cmocka_unit_test(the_login),  cmocka_unit_test(the_join),
        cmocka_unit_test(the_input),  cmocka_unit_test(the_sealed_input),
        cmocka_unit_test(the_update), cmocka_unit_test(the_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
