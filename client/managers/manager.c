#include "managers/manager.h"

#include "core/memory.h"
#include "sys/queue.h"
#include "sys/thread.h"
#include "ui/notices.h"

enum { MAX_MANAGERS = 8, MAX_COMPONENTS = 12 };

struct rp_manager {
    rp_bus *bus;
    rp_runs_on runs_on;
    rp_thread thread;
    rp_queue *queue;
    /// Frames wait here and not in the queue, so that a stalled thread piles none up.
    _Atomic(rp_event *) frame;
    uint32_t observes;
    rp_component components[MAX_COMPONENTS];
    int component_count;
    bool stopped;
};

struct rp_bus {
    rp_manager managers[MAX_MANAGERS];
    int manager_count;
    atomic_bool wake_posted;
    bool started;
};

// Sentinels: their addresses are queued among the events.
static char stop_request, frame_is_waiting;

rp_bus *rp_bus_create(void) {
    return RP_NEW(rp_bus);
}

rp_manager *rp_bus_add_manager(rp_bus *bus, rp_runs_on thread) {
    SDL_assert_release(!bus->started && bus->manager_count < MAX_MANAGERS);
    rp_manager *manager = &bus->managers[bus->manager_count++];
    manager->bus = bus;
    manager->runs_on = thread;
    manager->queue = rp_queue_create();
    return manager;
}

void rp_manager_add(rp_manager *manager, rp_component component) {
    SDL_assert_release(!manager->bus->started && manager->component_count < MAX_COMPONENTS);
    SDL_assert_release(!component.observes || component.handle);
    manager->components[manager->component_count++] = component;
    manager->observes |= component.observes;
}

rp_bus *rp_manager_bus(const rp_manager *manager) {
    return manager->bus;
}

static void post(rp_manager *manager, rp_event *event) {
    if (event->kind == RP_EVENT_FRAME) {
        rp_event *superseded = atomic_exchange(&manager->frame, event);
        if (!superseded) rp_queue_push(manager->queue, &frame_is_waiting);
        rp_event_drop(superseded);
    } else {
        rp_queue_push(manager->queue, event);
    }
    if (manager->runs_on == RP_MAIN_THREAD && !atomic_exchange(&manager->bus->wake_posted, true)) {
        SDL_PushEvent(&(SDL_Event){.type = RP_SDL_WAKE});
    }
}

void rp_emit_event(rp_bus *bus, rp_event *event) {
    for (int i = 0; i < bus->manager_count; i++) {
        rp_manager *manager = &bus->managers[i];
        if (manager->observes >> event->kind & 1) post(manager, rp_event_hold(event));
    }
    rp_event_drop(event);
}

void rp_emit(rp_bus *bus, rp_event_kind kind, const void *data, size_t size) {
    rp_emit_event(bus, rp_event_create(kind, rp_duplicate(data, size), size, free));
}

void rp_emit_fault(rp_bus *bus, const char *format, ...) {
    rp_notice notice = {.is_fault = true};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice.words.message, sizeof notice.words.message, format, arguments);
    va_end(arguments);
    RP_EMIT(bus, NOTICE, &notice);
}

static void route(rp_manager *manager, rp_event *event) {
    for (int i = 0; i < manager->component_count; i++) {
        const rp_component *component = &manager->components[i];
        if (component->observes >> event->kind & 1) component->handle(component->self, event);
    }
    rp_event_drop(event);
}

/// Routes all that is queued, waiting up to `timeout` for the first. Returns whether there was
/// any.
static bool drain(rp_manager *manager, rp_time timeout) {
    bool any = false;
    for (void *item; (item = rp_queue_pop(manager->queue, any ? 0 : timeout)); any = true) {
        if (item == &stop_request) {
            manager->stopped = true;
        } else {
            route(manager,
                  item == &frame_is_waiting ? atomic_exchange(&manager->frame, NULL) : item);
        }
    }
    return any;
}

static rp_time work(const rp_manager *manager) {
    rp_time next = RP_NEVER;
    for (int i = 0; i < manager->component_count; i++) {
        const rp_component *component = &manager->components[i];
        if (component->work) next = rp_min(next, component->work(component->self, rp_now()));
    }
    return next;
}

static void sleep_until(rp_manager *manager, rp_time next) {
    rp_time timeout = rp_clamp(next - rp_now(), 0, 3600 * RP_SECOND);
    for (int i = 0; i < manager->component_count; i++) {
        const rp_component *component = &manager->components[i];
        if (!component->wait) continue;
        component->wait(component->self, timeout);
        timeout = 0;
    }
    drain(manager, timeout);
}

static void finish(const rp_manager *manager) {
    for (int i = 0; i < manager->component_count; i++) {
        const rp_component *component = &manager->components[i];
        if (component->finish) component->finish(component->self);
    }
}

static void start(const rp_manager *manager) {
    for (int i = 0; i < manager->component_count; i++) {
        if (manager->components[i].start) manager->components[i].start(manager->components[i].self);
    }
}

static void *run(void *argument) {
    rp_manager *manager = argument;
    start(manager);
    while (!manager->stopped) sleep_until(manager, work(manager));
    finish(manager);
    return NULL;
}

void rp_bus_start(rp_bus *bus) {
    bus->started = true;
    for (int i = 0; i < bus->manager_count; i++) {
        rp_manager *manager = &bus->managers[i];
        if (manager->runs_on == RP_MAIN_THREAD) start(manager);
        if (manager->runs_on == RP_OWN_THREAD) manager->thread = rp_thread_start(run, manager);
    }
}

static void drain_main_thread(rp_bus *bus) {
    for (bool any = true; any;) {
        any = false;
        for (int i = 0; i < bus->manager_count; i++) {
            if (bus->managers[i].runs_on == RP_MAIN_THREAD) any |= drain(&bus->managers[i], 0);
        }
    }
}

rp_time rp_bus_pump(rp_bus *bus) {
    bus->wake_posted = false;
    drain_main_thread(bus);
    rp_time next = RP_NEVER;
    for (int i = 0; i < bus->manager_count; i++) {
        if (bus->managers[i].runs_on == RP_MAIN_THREAD)
            next = rp_min(next, work(&bus->managers[i]));
    }
    return next;
}

static void drop_queued(void *item) {
    if (item != &frame_is_waiting) rp_event_drop(item);
}

void rp_bus_close(rp_bus *bus) {
    rp_manager *end = bus->managers + bus->manager_count;
    for (rp_manager *manager = bus->managers; manager < end; manager++) {
        if (manager->runs_on == RP_MAIN_THREAD) continue;
        rp_queue_push(manager->queue, &stop_request);
        rp_thread_join(manager->thread);
    }
    drain_main_thread(bus);
    for (rp_manager *manager = bus->managers; manager < end; manager++) {
        if (manager->runs_on == RP_MAIN_THREAD) finish(manager);
    }
    for (rp_manager *manager = bus->managers; manager < end; manager++) {
        rp_queue_destroy(manager->queue, drop_queued);
        rp_event_drop(manager->frame);
    }
    free(bus);
}

rp_event *rp_event_create(rp_event_kind kind, void *data, size_t size,
                          void (*release)(void *data)) {
    rp_event *event = RP_NEW(rp_event);
    *event = (rp_event){kind, data, size, release, 1};
    return event;
}

rp_event *rp_event_hold(const rp_event *event) {
    rp_event *held = (rp_event *)event;
    held->holders++;
    return held;
}

void rp_event_drop(void *event) {
    rp_event *dropped = event;
    if (!dropped || --dropped->holders) return;
    dropped->release((void *)dropped->data);
    free(dropped);
}

void rp_request_transition(const char *name) {
    SDL_PushEvent(&(SDL_Event){.user = {RP_SDL_TRANSITION, .data1 = (void *)name}});
}
