#include "managers/loader.h"

#include "format/replay_file.h"
#include "managers/download.h"

typedef struct loader {
    rp_bus *bus;
    const rp_library *library;
    rp_path source;
    rp_download *download;
    bool done;
} loader;

uint32_t rp_linked_tick(const char *source) {
    const char *tick = rp_is_url(source) ? strstr(source, "?t=") : NULL;
    return tick ? (uint32_t)strtoul(tick + strlen("?t="), NULL, 10) : 0;
}

static rp_path replay_url(const char *url) {
    rp_path page = rp_path_of("%.*s", (int)strcspn(url, "?#"), url);
    const char *id = strstr(page.text, "/matches/");
    bool is_page = id && rp_is_match_id(id + strlen("/matches/"));
    return is_page ? rp_path_of("%s.rpl", page.text) : rp_path_of("%s", url);
}

static bool load(const loader *self, rp_buffer *file, rp_error *error) {
    const char *source = self->source.text;
    if (self->download) {
        rp_bytes body;
        if (!rp_download_result(self->download, &body, error)) return false;
        rp_buffer_append(file, body.data, body.size);
    } else {
        if (!rp_file_read(source, RP_MAX_REPLAY_SIZE, file, error)) return false;
        if (strchr(source, '/')) source = strrchr(source, '/') + 1;
    }
    rp_outline outline;
    return rp_replay_inspect(rp_buffer_bytes(file), self->library, &outline, error) ||
           rp_fail_in(error, source);
}

static rp_time work(void *component, rp_time now) {
    loader *self = component;
    if (self->done) return RP_NEVER;
    if (self->download && !rp_download_continue(self->download)) return now;

    rp_buffer file = {0};
    rp_error error;
    if (load(self, &file, &error)) {
        rp_emit_event(self->bus, rp_event_create(RP_EVENT_LOADED, file.data, file.size, free));
    } else {
        rp_buffer_free(&file);
        RP_EMIT(self->bus, FAILED, &error);
    }
    self->done = true;
    return RP_NEVER;
}

static void finish(void *component) {
    rp_download_free(((loader *)component)->download);
    free(component);
}

void rp_add_loader(rp_bus *bus, const rp_library *library, const char *source) {
    loader *self = RP_NEW(loader);
    *self = (loader){bus, library, rp_path_of("%s", source)};
    if (rp_is_url(source))
        self->download = rp_download_start(replay_url(source).text, RP_MAX_REPLAY_SIZE);
    rp_manager_add(rp_bus_add_manager(bus, RP_OWN_THREAD),
                   (rp_component){self, .work = work, .finish = finish});
}
