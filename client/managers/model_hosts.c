// Measures the ping to each host of a cluster, over a connection to each.
#include "managers/model.h"

/// A reply is timed when it is polled for, so a ping can be too long by this much.
static const rp_time poll_interval = 2 * RP_MILLISECOND;
static const rp_time emit_interval = RP_SECOND / 2, retry_pause = 5 * RP_SECOND;

typedef struct probe {
    rp_server_name server;
    rp_client *client; ///< NULL after a failure, until it is time to try again.
    rp_time retry_at;
} probe;

typedef struct pinger {
    rp_bus *bus;
    const rp_library *library;
    rp_server_name own;
    probe probes[RP_MAX_HOSTS]; ///< The server's own first.
    int count;
    rp_time emit_at;
} pinger;

static void take_servers(void *component, const rp_event *event) {
    pinger *self = component;
    const rp_server_name *others = event->data;
    int other_count = (int)(event->size / sizeof *others),
        count = other_count ? other_count + 1 : 0;
    for (int i = 0; i < rp_max(count, self->count); i++) {
        const rp_server_name *server = i >= count ? &(rp_server_name){""}
                                       : i        ? &others[i - 1]
                                                  : &self->own;
        if (SDL_strcmp(server->text, self->probes[i].server.text) == 0) continue;
        rp_client_close(self->probes[i].client);
        self->probes[i] = (probe){*server};
    }
    self->count = count;
    self->emit_at = 0;
}

static rp_host_ping poll_probe(const pinger *self, probe *each, rp_time now) {
    if (!each->client && now >= each->retry_at) {
        each->client =
            rp_client_open(&(rp_client_config){each->server.text, self->library}, &(rp_error){""});
        if (!each->client) each->retry_at = now + retry_pause;
    }
    rp_host_ping ping = {each->server, .failed = each->retry_at != 0};
    if (!each->client) return ping;
    rp_client_receive(each->client, rp_now());
    rp_client_send(each->client, rp_now());
    rp_client_phase phase = rp_client_phase_of(each->client);
    if (phase == RP_CLIENT_IDLE) {
        ping.round_trip = rp_max(RP_MILLISECOND, rp_client_stats_of(each->client).best_round_trip);
        each->retry_at = 0;
    } else if (phase == RP_CLIENT_FAILED) {
        rp_client_close(each->client);
        *each = (probe){each->server, .retry_at = now + retry_pause};
    }
    return ping;
}

static rp_time measure(void *component, rp_time now) {
    pinger *self = component;
    rp_host_ping pings[RP_MAX_HOSTS];
    for (int i = 0; i < self->count; i++) pings[i] = poll_probe(self, &self->probes[i], now);
    if (now >= self->emit_at) {
        rp_emit(self->bus, RP_EVENT_PINGS, pings, (size_t)self->count * sizeof *pings);
        self->emit_at = now + emit_interval;
    }
    return self->count ? now + poll_interval : RP_NEVER;
}

static void finish(void *component) {
    pinger *self = component;
    for (int i = 0; i < self->count; i++) rp_client_close(self->probes[i].client);
    free(self);
}

void rp_add_pinger(rp_manager *manager, const rp_online_session *session) {
    pinger *self = RP_NEW(pinger);
    self->bus = rp_manager_bus(manager);
    self->library = session->library;
    rp_copy_text(self->own.text, sizeof self->own.text, session->server);
    rp_manager_add(manager,
                   (rp_component){self, RP_ON(SERVERS), take_servers, measure, .finish = finish});
}
