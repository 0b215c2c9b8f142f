#include "managers/event.h"

#include "core/memory.h"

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
