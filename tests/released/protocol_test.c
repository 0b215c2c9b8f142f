// A packet of each kind as release 1.0 sent it, before sealing, must still read and write the same,
// except where protocol version 2 has changed it.
#include "net/datagram.h"
#include "net/message.h"
#include "support/testing.h"

#include <sodium.h>
#include <string.h>

/// Reads the packet, writes what was read, and returns its type.
static int rewrite(rp_bytes packet, bool is_message, rp_buffer *again) {
    rp_wire reader = rp_wire_reader(packet), writer = rp_wire_writer(again);
    rp_message message = {0};
    rp_datagram datagram = {0};
    if (is_message) {
        rp_wire_message(&reader, &message);
        rp_wire_message(&writer, &message);
    } else {
        rp_wire_datagram(&reader, &datagram);
        rp_wire_datagram(&writer, &datagram);
    }
    assert_true(rp_wire_finished(&reader));
    return is_message ? (int)message.type : (int)datagram.type;
}

static void every_released_packet_reads_and_writes_the_same(void **state) {
    (void)state;
    rp_buffer text = {0};
    assert_true(rp_file_read(PACKETS, 1 << 20, &text, &(rp_error){""}));
    uint32_t messages = 0, datagrams = 0;
    for (char *rest, *line = strtok_r((char *)text.data, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        uint8_t bytes[1024];
        size_t size;
        const char *hex = strchr(line, ' ');
        assert_int_equal(sodium_hex2bin(bytes, sizeof bytes, hex, strlen(hex), " ", &size, NULL),
                         0);
        const bool is_message = line[0] == 'm';
        if (is_message && bytes[0] == RP_ROOM) continue; // Version 2 says more of each seat.
        rp_buffer again = {0};
        int type = rewrite((rp_bytes){bytes, size}, is_message, &again);
        *(is_message ? &messages : &datagrams) |= 1U << type;
        // Of another version's hello and welcome, only the type and the version are read.
        if (is_message && type <= RP_WELCOME) size = 2;
        assert_int_equal(again.size, size);
        assert_memory_equal(again.data, bytes, size);
        rp_buffer_free(&again);
    }
    assert_int_equal(messages, (2U << RP_SERVERS) - 1 - (1U << RP_ROOM));
    assert_int_equal(datagrams, (2U << RP_DATAGRAM_UPDATE) - 1);
    rp_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_released_packet_reads_and_writes_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
