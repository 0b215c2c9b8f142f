#include "host/workers.h"

#include "guard/guard.h"
#include "sys/thread.h"
#include "udp/enet_network.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static const rp_time idle_timeout = 200 * RP_MILLISECOND;
/// A round that takes longer holds up the next tick.
static const rp_time round_allowance = 16 * RP_MILLISECOND;
static const rp_time longest_round = 750 * RP_MILLISECOND; ///< For a healthy host.
static const rp_time metrics_interval = 100 * RP_MILLISECOND;

/// Links that one address may have beyond its limit, so that the next can be told of the limit.
enum { SPARE_LINKS_PER_ADDRESS = 16 };

/// A call on a host that another thread asked for.
typedef struct task {
    enum { REFUSE_MATCHES, EXPEL, OPEN_ROOM, CLOSE_ROOM, ANNOUNCE, RENAME, ADOPT, EVICT } kind;
    char text[sizeof(rp_error)];
    char new_name[RP_NAME_SIZE];
    uint8_t key[RP_KEY_SIZE];
    rp_bytes room;  ///< In the task's own allocation.
    rp_bytes names; ///< The poster's, who waits.
    rp_hosted_match *hosted;
    rp_queue *done; ///< Gets an item once it has run; or NULL.
} task;

typedef struct thread {
    rp_workers *all;
    rp_thread id;
    rp_host *host;
    rp_network *network;
    rp_queue *tasks;
    rp_host_metrics metrics;
    _Atomic rp_time finished_round_at; ///< When the latest round that it got through began.
} thread;

struct rp_workers {
    rp_directory *directory;
    rp_web_hosts web_hosts;
    bool started;
    atomic_bool stopping;
    pthread_mutex_t stop_lock; ///< Held by whoever waits for a task.
    pthread_mutex_t metrics_lock;
    int restored_count;
    int first_port;
    int count;
    thread threads[];
};

rp_workers *rp_workers_create(const rp_host_config *config, const char *address, int port,
                              rp_error *error) {
    const int count = (int)rp_max(config->worker_count, 1), limit = config->max_per_address;
    if (port + count - 1 > UINT16_MAX) {
        rp_error_set(error, "%d workers need more ports than there are from %d up", count, port);
        return NULL;
    }
    rp_workers *workers = rp_allocate(1, sizeof *workers + (size_t)count * sizeof(thread));
    workers->directory = rp_directory_create(port, count);
    workers->first_port = port;
    pthread_mutex_init(&workers->stop_lock, NULL);
    pthread_mutex_init(&workers->metrics_lock, NULL);
    for (; workers->count < count; workers->count++, port++) {
        const int max_links = limit ? limit + SPARE_LINKS_PER_ADDRESS : 0;
        rp_network *network = rp_enet_listen(address, &port, max_links, error);
        if (!network) {
            rp_workers_destroy(workers);
            return NULL;
        }
        network = rp_web_hosts_add(&workers->web_hosts, network, port, max_links);
        workers->threads[workers->count] =
            (thread){.all = workers,
                     .host = rp_host_create(config, workers->directory, port, network, true),
                     .network = network,
                     .tasks = rp_queue_create()};
    }
    return workers;
}

rp_directory *rp_workers_directory(rp_workers *workers) {
    return workers->directory;
}

static rp_host *next_host(rp_workers *workers) {
    return workers->threads[workers->restored_count++ % workers->count].host;
}

void rp_workers_restore_room(rp_workers *workers, rp_bytes stored) {
    rp_host_restore_room(next_host(workers), stored);
}

const rp_web_hosts *rp_workers_web_hosts(const rp_workers *workers) {
    return &workers->web_hosts;
}

bool rp_workers_resume(rp_workers *workers, rp_bytes file, uint32_t tick, rp_visibility visibility,
                       rp_error *error) {
    rp_header header;
    if (rp_header_read(file, &header, &(size_t){0}, error) != RP_WIRE_OK) return false;
    rp_host *host = NULL;
    for (int i = 0; i < workers->count; i++) {
        if (rp_host_awaits_match(workers->threads[i].host, header.id))
            host = workers->threads[i].host;
    }
    return rp_host_resume(host ? host : next_host(workers), file, tick, visibility, error);
}

static void publish_metrics(thread *self) {
    rp_host_metrics metrics = rp_host_metrics_of(self->host);
    pthread_mutex_lock(&self->all->metrics_lock);
    self->metrics = metrics;
    pthread_mutex_unlock(&self->all->metrics_lock);
}

static void run_task(rp_host *host, const task *next) {
    switch (next->kind) {
    case REFUSE_MATCHES: rp_host_refuse_matches(host, next->text); break;
    case EXPEL: rp_host_expel(host, next->key, next->text); break;
    case OPEN_ROOM: rp_host_open_room(host, next->room); break;
    case CLOSE_ROOM: rp_host_close_room(host, next->text); break;
    case ANNOUNCE: rp_host_announce(host, next->text); break;
    case RENAME: rp_host_rename(host, next->text, next->new_name); break;
    case ADOPT: rp_host_adopt(host, next->room, next->hosted); break;
    case EVICT: rp_host_evict(host, next->names); break;
    }
}

static void run_tasks(thread *self) {
    for (task *next; (next = rp_queue_pop(self->tasks, 0)); free(next)) {
        run_task(self->host, next);
        if (next->done) rp_queue_push(next->done, self);
    }
}

static void *run_host(void *argument) {
    thread *self = argument;
    rp_time published_at = 0;
    rp_guard_enter_thread();
    while (!atomic_load(&self->all->stopping)) {
        run_tasks(self);
        rp_time now = rp_now();
        rp_guard_start_timer(round_allowance);
        rp_time next_round = rp_host_update(self->host, now);
        rp_guard_stop_timer();
        atomic_store(&self->finished_round_at, now);
        if (!next_round || now - published_at >= metrics_interval) {
            publish_metrics(self);
            published_at = now;
        }
        // Nothing that arrives between ticks can be acted on before the next, so it waits in the
        // socket: one wake-up a tick, however many players there are.
        if (next_round) {
            rp_sleep(next_round - rp_now());
        } else {
            self->network->wait(self->network, idle_timeout);
        }
    }
    run_tasks(self);
    rp_guard_start_timer(round_allowance);
    rp_host_save(self->host);
    rp_guard_leave_thread();
    return NULL;
}

void rp_workers_start(rp_workers *workers) {
    for (thread *each = workers->threads; each < workers->threads + workers->count; each++) {
        each->finished_round_at = rp_now();
        each->id = rp_thread_start(run_host, each);
    }
    workers->started = true;
}

void rp_workers_stop(rp_workers *workers) {
    pthread_mutex_lock(&workers->stop_lock);
    atomic_store(&workers->stopping, true);
    pthread_mutex_unlock(&workers->stop_lock);
    for (int i = 0; workers->started && i < workers->count; i++) {
        rp_thread_join(workers->threads[i].id);
    }
    workers->started = false;
}

void rp_workers_send_everyone_on(rp_workers *workers) {
    for (int i = 0; i < workers->count; i++) rp_host_send_everyone_on(workers->threads[i].host);
}

void rp_workers_destroy(rp_workers *workers) {
    if (!workers) return;
    for (int i = 0; i < workers->count; i++) {
        rp_host_destroy(workers->threads[i].host);
        rp_queue_destroy(workers->threads[i].tasks, free);
    }
    rp_web_hosts_free(&workers->web_hosts);
    rp_directory_destroy(workers->directory);
    pthread_mutex_destroy(&workers->stop_lock);
    pthread_mutex_destroy(&workers->metrics_lock);
    free(workers);
}

static void post_task(rp_workers *workers, task *posted, const char *text) {
    rp_copy_text(posted->text, sizeof posted->text, text);
    for (int i = 0; i < workers->count; i++) {
        rp_queue_push(workers->threads[i].tasks, rp_duplicate(posted, sizeof *posted));
    }
}

void rp_workers_refuse_matches(rp_workers *workers, const char *reason) {
    post_task(workers, &(task){REFUSE_MATCHES}, reason ? reason : "");
}

void rp_workers_expel(rp_workers *workers, const uint8_t key[RP_KEY_SIZE], const char *reason) {
    task expel = {EXPEL};
    memcpy(expel.key, key, RP_KEY_SIZE);
    post_task(workers, &expel, reason);
}

void rp_workers_open_room(rp_workers *workers, rp_bytes encoded) {
    enum { USUAL_PLAYERS = 2 };
    const int port = rp_directory_find_space(workers->directory, USUAL_PLAYERS).port;
    task *open = rp_allocate(1, sizeof *open + encoded.size);
    *open = (task){OPEN_ROOM, .room = {memcpy(open + 1, encoded.data, encoded.size), encoded.size}};
    rp_queue_push(workers->threads[port - workers->first_port].tasks, open);
}

void rp_workers_close_room(rp_workers *workers, const char *code) {
    post_task(workers, &(task){CLOSE_ROOM}, code);
}

void rp_workers_announce(rp_workers *workers, const char *text) {
    post_task(workers, &(task){ANNOUNCE}, text);
}

void rp_workers_rename(rp_workers *workers, const char *old_name, const char *new_name) {
    task rename = {RENAME};
    rp_copy_text(rename.new_name, sizeof rename.new_name, new_name);
    post_task(workers, &rename, old_name);
}

void rp_workers_adopt(rp_workers *workers, int port, rp_bytes stored_room,
                      rp_hosted_match *hosted) {
    task *adopt = rp_allocate(1, sizeof *adopt + stored_room.size);
    *adopt = (task){ADOPT, .room = {(uint8_t *)(adopt + 1), stored_room.size}, .hosted = hosted};
    if (stored_room.size) memcpy(adopt + 1, stored_room.data, stored_room.size);
    rp_queue_push(workers->threads[port ? port - workers->first_port : 0].tasks, adopt);
}

bool rp_workers_evict(rp_workers *workers, rp_bytes names) {
    const task evict = {EVICT, .names = names, .done = rp_queue_create()};
    pthread_mutex_lock(&workers->stop_lock);
    const bool running = !workers->stopping;
    for (int i = 0; running && i < workers->count; i++) {
        rp_queue_push(workers->threads[i].tasks, rp_duplicate(&evict, sizeof evict));
    }
    for (int left = workers->count; running && left;) {
        left -= rp_queue_pop(evict.done, RP_SECOND) != NULL;
    }
    pthread_mutex_unlock(&workers->stop_lock);
    rp_queue_destroy(evict.done, NULL);
    return running;
}

bool rp_workers_check_health(rp_workers *workers, rp_error *error) {
    for (int i = 0; i < workers->count; i++) {
        const rp_time stood = rp_now() - atomic_load(&workers->threads[i].finished_round_at);
        if (stood > longest_round) {
            return rp_fail(error, "ticks have stopped for %d ms", (int)(stood / RP_MILLISECOND));
        }
    }
    return true;
}

rp_host_metrics rp_workers_metrics(rp_workers *workers) {
    rp_host_metrics sum = {0};
    pthread_mutex_lock(&workers->metrics_lock);
    for (int i = 0; i < workers->count; i++) {
        const rp_host_metrics *each = &workers->threads[i].metrics;
        sum.rooms += each->rooms;
        sum.matches += each->matches;
        sum.players += each->players;
        sum.spectators += each->spectators;
        sum.inputs += each->inputs;
        sum.late_inputs += each->late_inputs;
        sum.desyncs += each->desyncs;
        sum.bad_messages += each->bad_messages;
        sum.tick_lateness_sum += each->tick_lateness_sum;
        for (int bucket = 0; bucket < RP_LATENESS_BUCKETS; bucket++) {
            sum.tick_lateness[bucket] += each->tick_lateness[bucket];
        }
    }
    pthread_mutex_unlock(&workers->metrics_lock);
    return sum;
}
