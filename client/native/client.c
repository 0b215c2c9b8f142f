// The client's functions that need an operating system: a socket, key files and a clock.
#include "native/key_files.h"
#include "online/state.h"
#include "udp/enet_network.h"

static const rp_time leave_timeout = 700 * RP_MILLISECOND;

rp_client *rp_client_open(const rp_client_config *config, rp_error *error) {
    rp_identity identity;
    if (!rp_keys_load_player(&identity, error)) return NULL;
    rp_client *client = rp_client_create(config, rp_enet_client(), &identity, rp_keys_check_server);
    if (rp_connection_set_server(&client->connection, config->server, error)) return client;
    rp_client_destroy(client);
    return NULL;
}

void rp_client_close(rp_client *client) {
    if (!client) return;
    // ENet drops what it has not yet delivered when a link closes, and the seat would stay held.
    rp_client_leave(client);
    const rp_time deadline = rp_now() + leave_timeout;
    while (!client->failed && client->connection.stage == RP_CONNECTION_UP && !client->answered &&
           rp_now() < deadline) {
        rp_client_send(client, rp_now());
        rp_client_receive(client, rp_now());
        if (!client->answered) rp_client_wait(client, 5 * RP_MILLISECOND);
    }
    rp_client_destroy(client);
}

bool rp_default_name(char name[RP_NAME_SIZE], rp_error *error) {
    rp_identity identity;
    if (!rp_keys_load_player(&identity, error)) return false;
    snprintf(name, RP_NAME_SIZE, "player-%02x%02x%02x", identity.key[0], identity.key[1],
             identity.key[2]);
    return true;
}

void rp_client_wait(rp_client *client, rp_time timeout) {
    const rp_online_match *online = client->match;
    if (rp_client_has_match(client) && rp_online_match_is_ticking(online)) {
        timeout = rp_min(timeout,
                         rp_tick_clock_time_of(&online->clock, online->rollback.tick) - rp_now());
    }
    rp_network *network = client->connection.transport.network;
    if (client->failed || client->connection.stage == RP_CONNECTION_DOWN) {
        rp_sleep(timeout); // Nothing reads the socket now, so it might never fall quiet.
    } else if (timeout > 0) {
        network->wait(network, timeout);
    }
}
