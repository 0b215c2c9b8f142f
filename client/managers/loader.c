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

rp_path rp_match_page_of(const char *source) {
    rp_path page = rp_path_of("%.*s", (int)strcspn(source, "?#"), source);
    char *id = rp_is_url(source) ? strstr(page.text, "/matches/") : NULL;
    if (!id) return (rp_path){""};
    id += strlen("/matches/");
    id[strcspn(id, ".")] = '\0';
    return rp_is_match_id(id) ? page : (rp_path){""};
}

uint32_t rp_linked_number(const char *source, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = rp_is_url(source) ? strchr(source, '?') : NULL; at;
         at = strchr(at, '&')) {
        if (strncmp(++at, name, length) == 0 && at[length] == '=')
            return (uint32_t)strtoul(at + length + 1, NULL, 10);
    }
    return 0;
}

static rp_path replay_url(const char *url) {
    const rp_path page = rp_match_page_of(url);
    return page.text[0] ? rp_path_of("%s.rpl", page.text) : rp_path_of("%s", url);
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
