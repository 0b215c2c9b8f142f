// The host's state machine. Two clients that are logged in send whatever the input says, at any
// moment. A third must not notice, and afterwards the host must hold nothing.
//
// The input is a list of steps: an action and whose it is, a size, and that many bytes.
#include "fuzz.h"

#include "simulator/world.h"

enum { SEND_MESSAGE, SEND_DATAGRAM, WAIT, TOGGLE_CUT, CHANGE_PORT, RESTART, ACTION_COUNT };
enum { BYSTANDER, FIRST_OFFENDER, OFFENDERS = 2, MAX_STEPS = 64, SECONDS = 8 };

static void send_sealed(rp_client *client, rp_channel channel, rp_bytes plain) {
    rp_connection *connection = &client->connection;
    if (connection->stage != RP_CONNECTION_UP) return;
    rp_buffer packet = {0};
    rp_secure_seal(&connection->secure, channel, plain, &packet);
    rp_network *network = connection->transport.network;
    network->send(network, connection->link, channel, rp_buffer_bytes(&packet));
    rp_buffer_free(&packet);
}

static void take_step(sim_world *world, int action, sim_player *player, rp_bytes bytes) {
    if (action == SEND_MESSAGE) send_sealed(player->client, RP_RELIABLE, bytes);
    if (action == SEND_DATAGRAM) send_sealed(player->client, RP_UNRELIABLE, bytes);
    if (action == WAIT && bytes.size) sim_run(world, bytes.data[0] * 4 * RP_MILLISECOND);
    if (action == TOGGLE_CUT) player->route.cut = !player->route.cut;
    if (action == CHANGE_PORT) player->route.port++;
    if (action == RESTART) {
        sim_kill(player);
        sim_restart(world, player);
    }
    sim_run(world, 20 * RP_MILLISECOND);
}

static void require_true_matches(const sim_world *world) {
    for (int i = 0; i < RP_LENGTH(sim_stored_match, &world->archive.matches); i++) {
        const sim_stored_match *stored = &RP_ITEMS(sim_stored_match, &world->archive.matches)[i];
        rp_match last = sim_verify(rp_buffer_bytes(&stored->file));
        rp_match_free(&last);
    }
}

bool fuzz_try(rp_bytes input) {
    sim_world *world = sim_create(1);
    sim_start_match(world, "arena", 1, SECONDS, (sim_route){0});
    sim_start_match(world, "arena", OFFENDERS, SECONDS, (sim_route){0});
    for (int steps = 0; input.size >= 2 && steps < MAX_STEPS; steps++) {
        const rp_bytes bytes = rp_bytes_up_to(rp_bytes_from(input, 2), input.data[1]);
        sim_player *player = world->players[FIRST_OFFENDER + input.data[0] % OFFENDERS];
        take_step(world, input.data[0] / OFFENDERS % ACTION_COUNT, player, bytes);
        input = rp_bytes_from(input, 2 + bytes.size);
    }
    for (int i = 0; i < OFFENDERS; i++) sim_kill(world->players[FIRST_OFFENDER + i]);

    free(sim_finish_match(world, 1, 2 * SECONDS * RP_SECOND));
    const rp_client_stats stats = rp_client_stats_of(world->players[BYSTANDER]->client);
    FUZZ_REQUIRE(stats.presses_late + stats.desyncs + stats.reconnects == 0);
    sim_kill(world->players[BYSTANDER]);
    sim_run(world, 80 * RP_SECOND); // Longer than a link lingers and a seat is then held.
    const rp_host_metrics left = rp_host_metrics_of(world->host);
    FUZZ_REQUIRE(left.rooms + left.players + left.spectators == 0);
    require_true_matches(world);
    sim_destroy(world);
    return !left.bad_messages;
}

static void add_step(rp_buffer *steps, int action, int offender, rp_bytes bytes) {
    rp_buffer_append(steps, (uint8_t[]){action * OFFENDERS + offender, bytes.size}, 2);
    rp_buffer_append(steps, bytes.data, bytes.size);
}

static void add_message(rp_buffer *steps, int offender, rp_message message) {
    rp_buffer bytes = {0};
    rp_wire wire = rp_wire_writer(&bytes);
    rp_wire_message(&wire, &message);
    add_step(steps, SEND_MESSAGE, offender, rp_buffer_bytes(&bytes));
    rp_buffer_free(&bytes);
}

static void add_datagram(rp_buffer *steps, rp_datagram datagram) {
    rp_buffer bytes = {0};
    rp_wire wire = rp_wire_writer(&bytes);
    rp_wire_datagram(&wire, &datagram);
    add_step(steps, SEND_DATAGRAM, 0, rp_buffer_bytes(&bytes));
    rp_buffer_free(&bytes);
}

/// One seed for each thing that can happen to the second offender before the first has its say.
void fuzz_make_seeds(void) {
    const rp_bytes second = {(const uint8_t[]){250}, 1};
    const rp_join join = sim_join(&(sim_player){.name = "p2"}, "arena", 1, 2);
    for (int mishap = WAIT; mishap < ACTION_COUNT; mishap++) {
        rp_buffer steps = {0};
        add_step(&steps, WAIT, 0, second);
        add_step(&steps, mishap, 1, second);
        add_step(&steps, WAIT, 0, second);
        add_datagram(&steps, (rp_datagram){RP_DATAGRAM_INPUT, 1, .confirms = true, .tick = 200,
                                           .halted = true, .delay_ms = 100});
        add_message(&steps, 0, (rp_message){RP_DESYNC, .desync = {1, 10, 2}});
        add_message(&steps, 0, (rp_message){RP_KICK, .seat.seat = 1});
        add_message(&steps, 0, (rp_message){RP_RESUME, 7, .join.wanted = join});
        add_step(&steps, WAIT, 0, second);
        add_message(&steps, 0, (rp_message){RP_CHOOSE, .seat.options = {1}});
        add_message(&steps, 0, (rp_message){RP_SAY, .chat.text = "hello"});
        add_message(&steps, 1, (rp_message){RP_CONFIGURE, .settings = join.settings});
        add_message(&steps, 1, (rp_message){RP_ADD_BOTS, .count = 1});
        add_message(&steps, 0,
                    (rp_message){RP_ASK_ACCOUNT, .account_request = {RP_RENAME, "p2", "x"}});
        add_message(&steps, 0, (rp_message){RP_START});
        add_message(&steps, 1, (rp_message){RP_LIST});
        add_message(&steps, 1, (rp_message){RP_WATCH, 8, .watch.id = "0123456789abc"});
        add_message(&steps, 1, (rp_message){RP_LEAVE, 9});
        add_message(&steps, 1, (rp_message){RP_READY, .ready = true});
        fuzz_add_seed(rp_buffer_bytes(&steps));
        rp_buffer_free(&steps);
    }
}
