// The reliable channel's messages, in both directions. What can be read can be written, and then
// reads the same.
#include "fuzz.h"

#include "net/message.h"

static rp_buffer encode(rp_message *message) {
    rp_buffer bytes = {0};
    rp_wire wire = rp_wire_writer(&bytes);
    rp_wire_message(&wire, message);
    FUZZ_REQUIRE(wire.status == RP_WIRE_OK);
    return bytes;
}

static bool decode(rp_bytes bytes, rp_message *message) {
    rp_wire wire = rp_wire_reader(bytes);
    memset(message, 0, sizeof *message);
    rp_wire_message(&wire, message);
    return rp_wire_finished(&wire);
}

/// Reads what a message carries for the client to read later.
static void read_contents(const rp_message *message) {
    rp_header header;
    rp_error error;
    size_t size;
    if (message->type == RP_SEATED) rp_header_read(message->seated.header, &header, &size, &error);
    if (message->type != RP_ROOMS) return;
    for (rp_wire wire = rp_wire_reader(message->rooms); wire.input.size && !wire.status;) {
        rp_wire_room_summary(&wire, &(rp_room_summary){0});
    }
}

bool fuzz_try(rp_bytes input) {
    rp_message message;
    if (!decode(input, &message)) return false;
    read_contents(&message);
    rp_buffer once = encode(&message);
    FUZZ_REQUIRE(decode(rp_buffer_bytes(&once), &message));
    rp_buffer twice = encode(&message);
    FUZZ_REQUIRE(fuzz_same(&once, &twice));
    rp_buffer_free(&once);
    rp_buffer_free(&twice);
    return true;
}

void fuzz_make_seeds(void) {
    const rp_header header = test_header(test_game("arena"), NULL, 2, 1);
    const rp_room_settings settings = {header.rules};
    rp_buffer header_bytes = {0}, rooms = {0};
    rp_wire rooms_wire = rp_wire_writer(&rooms);
    rp_header_write(&header_bytes, &header);
    rp_wire_room_summary(&rooms_wire, &(rp_room_summary){settings, .creator = "p1"});
    for (rp_message_type type = RP_HELLO; type <= RP_UNKNOWN_MESSAGE; type++) {
        rp_message message = {type};
        if (type <= RP_LOGIN) message.handshake.version = RP_PROTOCOL_VERSION;
        if (type == RP_JOIN || type == RP_RESUME) {
            message.join.wanted =
                (rp_join){.settings = settings, .player_count = 1, .players = {header.players[0]}};
        }
        if (type == RP_DESYNC) message.desync.count = 3;
        if (type == RP_CONFIGURE) message.settings = settings;
        if (type == RP_ACCOUNT) message.account.device_count = 2;
        if (type == RP_ROOM) message.room.settings = settings;
        if (type == RP_ROOMS) message.rooms = rp_buffer_bytes(&rooms);
        if (type == RP_SEATED) message.seated.header = rp_buffer_bytes(&header_bytes);
        rp_buffer bytes = encode(&message);
        fuzz_add_seed(rp_buffer_bytes(&bytes));
        rp_buffer_free(&bytes);
    }
    rp_buffer_free(&header_bytes);
    rp_buffer_free(&rooms);
}
