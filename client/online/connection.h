// The link to the server: dialling, the handshake, and noticing when it is lost.
#pragma once

#include "core/host_port.h"
#include "net/transport.h"

typedef enum rp_trust { RP_TRUSTED, RP_KEY_CHANGED, RP_TRUST_FAILED } rp_trust;

/// Remembers the key of a server (HOST:PORT) that is new, or if `accept_new`; otherwise compares
/// it. Anything but RP_TRUSTED comes with an error.
typedef rp_trust rp_trust_check(const char *server, const uint8_t key[RP_KEY_SIZE], bool accept_new,
                                rp_error *error);

typedef enum rp_connection_stage {
    RP_CONNECTION_DOWN,
    RP_CONNECTION_DIALLING,
    RP_CONNECTION_GREETING,
    RP_CONNECTION_LOGGING_IN,
    RP_CONNECTION_UP,
} rp_connection_stage;

typedef struct rp_connection {
    // Set these, and zero the rest.
    rp_transport transport;
    char server[RP_SERVER_NAME_SIZE];
    rp_identity identity;
    uint64_t instance;
    rp_trust_check *check_trust;
    bool accept_new_key;
    rp_buffer ticket; ///< Sent with each login.

    rp_host_port address; ///< `server`, parsed.
    int port;             ///< That one, or that of another of the server's hosts.

    // In a cluster, a dial that fails is followed by one to the next server.
    rp_buffer servers; ///< Of rp_host_port: the others, and then the one that listed them.
    bool fails_over;   ///< Only one who has a place to get back to does.
    uint32_t spread;   ///< Picks the first of the others. The members of a room have the same.
    int dials, turn;
    bool has_failed_over; ///< Since it was last opened.

    rp_connection_stage stage;
    int link; ///< 0 or 1. When it falls silent, the other is dialled as a spare. Whichever the
              ///< server answers on first is kept.
    rp_time spare_dialled_at, spare_opened_at; ///< Or 0.
    rp_secure secure;
    bool key_changed;
    rp_time timeout, gives_up_at; ///< For getting through. The second is 0 until the first poll.
    rp_time redials_at;
    rp_time heard_at, sent_at, greeted_at;

    rp_time round_trip, best_round_trip;
    bool has_sample; ///< Until then the round trip is the handshake's, which has other delays too.
    float loss;
    rp_time lossy_until;
    char site[RP_ORIGIN_SIZE]; ///< As the server last gave it.
} rp_connection;

typedef enum rp_connection_event {
    RP_NO_EVENT,
    RP_CAME_UP,
    RP_GOT_MESSAGE,
    RP_GOT_UPDATE,
    RP_WENT_DOWN, ///< It could be opened again.
    RP_GAVE_UP,   ///< With an error.
} rp_connection_event;

/// Takes a server's name as it may be typed.
bool rp_connection_set_server(rp_connection *connection, const char *server, rp_error *error);

/// Takes the cluster's other servers, as the one that it is connected to lists them.
void rp_connection_note_servers(rp_connection *connection, const rp_server_name *names, int count);

/// Drops the link, and opens one to where the server has sent us.
bool rp_connection_move(rp_connection *connection, const rp_place *place, rp_error *error);

/// Dials, and again whenever an attempt fails, until `timeout` has passed.
void rp_connection_open(rp_connection *connection, rp_time timeout);

/// Call it until there is no news. While `playing`, the server is expected to speak all the time.
rp_connection_event rp_connection_poll(rp_connection *connection, rp_time now, bool playing,
                                       rp_message *message, rp_datagram *update, rp_error *error);

// Both do nothing unless it is up.
void rp_connection_send(rp_connection *connection, rp_message *message);
void rp_connection_send_datagram(rp_connection *connection, rp_datagram *datagram, rp_time now);

/// Pings if nothing else has been sent lately, and flushes.
void rp_connection_flush(rp_connection *connection, rp_time now);

/// A time as datagrams carry it, and back again.
uint16_t rp_stamp_of(rp_time time);
rp_time rp_time_of_stamp(uint16_t stamp, rp_time now);

/// How much longer than on a perfect link either side may be silent, with no outage.
rp_time rp_connection_grace(const rp_connection *connection);
/// Whether the server has been silent for so long that it should be asked to answer.
bool rp_connection_is_probing(const rp_connection *connection);

void rp_connection_note_round_trip(rp_connection *connection, rp_time sample);
void rp_connection_note_loss(rp_connection *connection, rp_time now);
