#include "managers/loader.h"

#include "core/replay.h"
#include "managers/download.h"
#include "sys/file.h"

typedef struct loader {
    rp_crew *crew;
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

static rp_time work(void *component, rp_time now) {
    loader *self = component;
    if (self->done) return RP_NEVER;
    if (!self->download && rp_is_url(self->source.text)) {
        self->download = rp_download_start(replay_url(self->source.text).text, RP_MAX_REPLAY_SIZE);
    }
    if (self->download && !rp_download_continue(self->download)) return now;

    rp_buffer file = {0};
    rp_bytes bytes = {0};
    rp_error error;
    if (self->download ? rp_download_result(self->download, &bytes, &error)
                       : rp_file_read(self->source.text, RP_MAX_REPLAY_SIZE, &file, &error)) {
        if (!self->download) bytes = rp_buffer_bytes(&file);
        rp_emit(self->crew, RP_EVENT_LOADED, bytes.data, bytes.size);
    } else {
        RP_EMIT(self->crew, FAILED, &error);
    }
    rp_buffer_free(&file);
    self->done = true;
    return RP_NEVER;
}

static void finish(void *component) {
    rp_download_free(((loader *)component)->download);
    free(component);
}

void rp_add_loader(rp_crew *crew, const char *source) {
    loader *self = RP_NEW(loader);
    *self = (loader){crew, rp_path_of("%s", source)};
    rp_manager_add(rp_crew_add(crew, RP_OWN_THREAD),
                   (rp_component){self, .work = work, .finish = finish});
}
