// A manager owns a queue and some components, and hands each the events that it observes. A
// screen's managers are its crew: what one of them emits is queued for all that observe it.
#pragma once

#include "managers/event.h"
#include "sys/clock.h"

#define RP_NEVER INT64_MAX

/// All of its functions are optional, and run on its manager's thread.
typedef struct rp_component {
    void *self;
    uint32_t observes;
    void (*handle)(void *self, const rp_event *event);
    /// Runs whenever the manager wakes, after the events. Returns when it must run again.
    rp_time (*work)(void *self, rp_time now);
    /// Sleeps in the manager's place, for a component that has a socket to watch.
    void (*wait)(void *self, rp_time patience);
    /// Says its last words, and frees `self`.
    void (*finish)(void *self);
} rp_component;

typedef struct rp_crew rp_crew;
typedef struct rp_manager rp_manager;

typedef enum rp_thread { RP_MAIN_THREAD, RP_OWN_THREAD } rp_thread;

// Wiring, on the main thread.

rp_crew *rp_crew_create(void);
rp_manager *rp_crew_add(rp_crew *crew, rp_thread thread);
void rp_manager_add(rp_manager *manager, rp_component component);
rp_crew *rp_manager_crew(const rp_manager *manager);

/// Starts the threads. The wiring cannot change from then on.
void rp_crew_start(rp_crew *crew);

/// Runs the main thread's managers until their queues are empty. Returns when to call it again;
/// an RP_SDL_WAKE comes if that turns out to be sooner.
rp_time rp_crew_pump(rp_crew *crew);

/// Joins the threads, then finishes the main thread's managers, each in the order of adding. So a
/// manager still gets all that those before it emitted. Frees the crew.
void rp_crew_dismiss(rp_crew *crew);

// Emitting, from any thread.

/// Copies the data.
void rp_emit(rp_crew *crew, rp_event_kind kind, const void *data, size_t size);
#define RP_EMIT(crew, kind, pointer) rp_emit(crew, RP_EVENT_##kind, pointer, sizeof *(pointer))

/// Takes over the event.
void rp_emit_event(rp_crew *crew, rp_event *event);

/// Shows a message on screen.
__attribute__((format(printf, 2, 3))) void rp_emit_fault(rp_crew *crew, const char *format, ...);
