// Events, and the managers that handle them. A manager owns a queue and some components, and hands
// each component the events that it observes. A screen's managers share one bus: what one of them
// emits is queued for all that observe it. An event never changes once it is emitted.
#pragma once

#include "core/error.h"
#include "sys/clock.h"

#include <SDL.h>
#include <stdatomic.h>

/// Each with the type of its data.
typedef enum rp_event_kind {
    RP_EVENT_RAW,             ///< SDL_Event
    RP_EVENT_ACTION,          ///< rp_ui_action: what a screen's input phase made of a raw event.
    RP_EVENT_TICK,            ///< rp_time since the screen began: its fixed-rate update.
    RP_EVENT_NOTICE,          ///< rp_notice
    RP_EVENT_FAILED,          ///< rp_error: the screen cannot go on.
    RP_EVENT_SETTINGS,        ///< No data: they have changed.
    RP_EVENT_CONTROL,         ///< rp_control_event
    RP_EVENT_PAUSE,           ///< bool: whether the players are in a menu.
    RP_EVENT_FRAME,           ///< rp_frame. One that is still queued gives way to the next.
    RP_EVENT_LOG,             ///< rp_log_chunk
    RP_EVENT_VIEWER_COMMAND,  ///< rp_viewer_command, for playback.
    RP_EVENT_MARKS,           ///< An array of rp_mark: as many as a scrub bar can show.
    RP_EVENT_ONLINE_STATUS,   ///< rp_online_status
    RP_EVENT_ROOMS,           ///< An array of rp_room_summary.
    RP_EVENT_SERVERS,         ///< An array of rp_server_name: the other hosts of a cluster.
    RP_EVENT_PINGS,           ///< An array of rp_host_ping.
    RP_EVENT_ROOM_COMMAND,    ///< rp_room_command
    RP_EVENT_CHAT,            ///< An array of rp_chat_line, oldest first.
    RP_EVENT_ACCOUNT_REQUEST, ///< rp_account_request
    RP_EVENT_ACCOUNT_ANSWER,  ///< rp_account_exchange
    RP_EVENT_QUERY,           ///< rp_replay_query, for replays.
    RP_EVENT_LISTING,         ///< rp_replay_list
    RP_EVENT_LOADED,          ///< The bytes of a replay that can be played.
    RP_EVENT_WEB_REQUEST,     ///< rp_web_request
    RP_EVENT_WEB_ANSWER,      ///< rp_web_answer
    RP_EVENT_PREVIEW,         ///< rp_preview
    RP_EVENT_CLIP_ORDER,      ///< rp_clip_order
    RP_EVENT_CLIP_PROGRESS,   ///< int: a percentage, which is 100 at any end.
    RP_EVENT_KIND_COUNT,
} rp_event_kind;

/// A set of kinds: `RP_ON(FRAME) | RP_ON(PAUSE)`.
#define RP_ON(kind) (1U << RP_EVENT_##kind)

typedef struct rp_event {
    rp_event_kind kind;
    const void *data;
    size_t size;
    void (*release)(void *data);
    atomic_int holders;
} rp_event;

/// Takes over `data`, which goes to `release` when the last holder drops the event.
rp_event *rp_event_create(rp_event_kind kind, void *data, size_t size, void (*release)(void *data));
rp_event *rp_event_hold(const rp_event *event);
/// Takes an rp_event, or NULL.
void rp_event_drop(void *event);

/// The event's data if it is of that kind, or else NULL.
static inline const void *rp_event_data(const rp_event *event, rp_event_kind kind) {
    return event->kind == kind ? event->data : NULL;
}

/// The application's own SDL events.
enum {
    RP_SDL_WAKE = SDL_USEREVENT, ///< A manager on the main thread has events.
    RP_SDL_TRANSITION,           ///< `user.data1` is its name.
};

/// Asks the application to leave its state by the transition `name`, a string that lasts for good.
/// Safe from any thread.
void rp_request_transition(const char *name);

#define RP_NEVER INT64_MAX

/// All of its functions are optional, and run on its manager's thread.
typedef struct rp_component {
    void *self;
    uint32_t observes;
    void (*handle)(void *self, const rp_event *event);
    /// Runs whenever the manager wakes, after the events. Returns when it must run again.
    rp_time (*work)(void *self, rp_time now);
    /// Sleeps in the manager's place, for a component that has a socket to watch.
    void (*wait)(void *self, rp_time timeout);
    /// Emits any last events, and frees `self`.
    void (*finish)(void *self);
    /// Runs once, before all else.
    void (*start)(void *self);
} rp_component;

typedef struct rp_bus rp_bus;
typedef struct rp_manager rp_manager;

typedef enum rp_runs_on { RP_MAIN_THREAD, RP_OWN_THREAD } rp_runs_on;

// Wiring, on the main thread.

rp_bus *rp_bus_create(void);
rp_manager *rp_bus_add_manager(rp_bus *bus, rp_runs_on thread);
void rp_manager_add(rp_manager *manager, rp_component component);
rp_bus *rp_manager_bus(const rp_manager *manager);

/// Starts the threads. The wiring cannot change from then on.
void rp_bus_start(rp_bus *bus);

/// Runs the main thread's managers until their queues are empty. Returns when to call it again;
/// an RP_SDL_WAKE comes if that turns out to be sooner.
rp_time rp_bus_pump(rp_bus *bus);

/// Joins the threads, then finishes the main thread's managers, each in the order of adding. So a
/// manager still gets all that those before it emitted. Frees the bus.
void rp_bus_close(rp_bus *bus);

// Emitting, from any thread.

/// Copies the data.
void rp_emit(rp_bus *bus, rp_event_kind kind, const void *data, size_t size);
#define RP_EMIT(bus, kind, pointer) rp_emit(bus, RP_EVENT_##kind, pointer, sizeof *(pointer))

/// Takes over the event.
void rp_emit_event(rp_bus *bus, rp_event *event);

/// Shows a message on screen.
__attribute__((format(printf, 2, 3))) void rp_emit_fault(rp_bus *bus, const char *format, ...);
