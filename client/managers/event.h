// What managers tell each other. An event never changes once it is emitted, so threads share it.
#pragma once

#include "core/error.h"

#include <SDL.h>
#include <stdatomic.h>

/// Each with the type of its data.
typedef enum rp_event_kind {
    RP_EVENT_RAW,        ///< SDL_Event
    RP_EVENT_INTENT,     ///< rp_intent: what a screen's input phase made of a raw event.
    RP_EVENT_TICK,       ///< No data: a screen's fixed-rate update.
    RP_EVENT_NOTICE,     ///< rp_notice
    RP_EVENT_FAILED,     ///< rp_error: the screen cannot go on.
    RP_EVENT_SETTINGS,   ///< No data: they have changed.
    RP_EVENT_CONTROL,    ///< rp_control_event
    RP_EVENT_PAUSE,      ///< bool: whether the players are in a menu.
    RP_EVENT_FRAME,      ///< rp_frame. One that is still queued gives way to the next.
    RP_EVENT_LOG,        ///< rp_log_chunk
    RP_EVENT_CUE,        ///< rp_cue, for playback.
    RP_EVENT_MARKS,      ///< An array of rp_mark: as many as a scrub bar can show.
    RP_EVENT_STANDING,   ///< rp_uplink_standing
    RP_EVENT_ROOMS,      ///< An array of rp_room_summary.
    RP_EVENT_SERVERS,    ///< An array of rp_server_name: the other hosts of a cluster.
    RP_EVENT_PINGS,      ///< An array of rp_host_ping.
    RP_EVENT_ROOM_ORDER, ///< rp_room_order
    RP_EVENT_QUERY,      ///< rp_replay_query, for replays.
    RP_EVENT_LISTING,    ///< rp_replay_list
    RP_EVENT_LOADED,     ///< The bytes of a replay that can be played.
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
