#include "host/worker.h"

#include "net/enet_network.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static const rp_time idle_patience = 200 * RP_MILLISECOND;
static const rp_time metrics_spacing = 100 * RP_MILLISECOND;

/// Links that one address may have beyond its limit, so that the next can be told of the limit.
enum { SPARE_LINKS_PER_ADDRESS = 16 };

struct rp_worker {
    rp_host *host;
    rp_network *network;
    int port;
    pthread_t thread;
    bool started;
    atomic_bool stopping;
    rp_queue *orders;
    pthread_mutex_t metrics_lock;
    rp_host_metrics metrics;
};

/// A call on the host that another thread asked for.
typedef struct order {
    void (*carry_out)(rp_host *host, const char *text);
    char text[sizeof(rp_error)];
} order;

rp_worker *rp_worker_create(const rp_host_config *config, const char *address, int port,
                            rp_error *error) {
    int limit = config->max_per_address;
    rp_network *network =
        rp_enet_listen(address, &port, limit ? limit + SPARE_LINKS_PER_ADDRESS : 0, error);
    if (!network) return NULL;
    rp_worker *worker = RP_NEW(rp_worker);
    worker->host = rp_host_create(config, network, true);
    worker->network = network;
    worker->port = port;
    worker->orders = rp_queue_create();
    pthread_mutex_init(&worker->metrics_lock, NULL);
    return worker;
}

int rp_worker_port(const rp_worker *worker) {
    return worker->port;
}

bool rp_worker_resume(rp_worker *worker, rp_bytes file, uint32_t tick, rp_listing listing,
                      rp_error *error) {
    return rp_host_resume(worker->host, file, tick, listing, error);
}

static void publish_metrics(rp_worker *worker) {
    rp_host_metrics metrics = rp_host_metrics_of(worker->host);
    pthread_mutex_lock(&worker->metrics_lock);
    worker->metrics = metrics;
    pthread_mutex_unlock(&worker->metrics_lock);
}

static void *run(void *argument) {
    rp_worker *worker = argument;
    rp_time published_at = 0;
    while (!atomic_load(&worker->stopping)) {
        for (order *next; (next = rp_queue_pop(worker->orders, 0)); free(next)) {
            next->carry_out(worker->host, next->text);
        }
        rp_time now = rp_now();
        rp_time next_round = rp_host_update(worker->host, now);
        if (!next_round || now - published_at >= metrics_spacing) {
            publish_metrics(worker);
            published_at = now;
        }
        // Nothing that arrives between ticks can be acted on before the next, so it waits in the
        // socket: one wake-up a tick, however many players there are.
        if (next_round) {
            rp_sleep(next_round - rp_now());
        } else {
            worker->network->wait(worker->network, idle_patience);
        }
    }
    rp_host_save(worker->host);
    return NULL;
}

void rp_worker_start(rp_worker *worker) {
    if (pthread_create(&worker->thread, NULL, run, worker) != 0) abort();
    worker->started = true;
}

void rp_worker_stop(rp_worker *worker) {
    atomic_store(&worker->stopping, true);
    if (worker->started) pthread_join(worker->thread, NULL);
    worker->started = false;
}

void rp_worker_destroy(rp_worker *worker) {
    if (!worker) return;
    rp_host_destroy(worker->host);
    rp_queue_destroy(worker->orders, free);
    pthread_mutex_destroy(&worker->metrics_lock);
    free(worker);
}

static void give_order(rp_worker *worker, void (*carry_out)(rp_host *, const char *),
                       const char *text) {
    order *given = RP_NEW(order);
    given->carry_out = carry_out;
    rp_copy_text(given->text, sizeof given->text, text);
    rp_queue_push(worker->orders, given);
}

void rp_worker_refuse_matches(rp_worker *worker, const char *reason) {
    give_order(worker, rp_host_refuse_matches, reason ? reason : "");
}

void rp_worker_expel(rp_worker *worker, const char *name) {
    give_order(worker, rp_host_expel, name);
}

rp_host_metrics rp_worker_metrics(rp_worker *worker) {
    pthread_mutex_lock(&worker->metrics_lock);
    rp_host_metrics metrics = worker->metrics;
    pthread_mutex_unlock(&worker->metrics_lock);
    return metrics;
}
