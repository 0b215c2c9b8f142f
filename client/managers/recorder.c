#include "managers/recorder.h"

#include "core/replay.h"

#include <errno.h>
#include <sodium.h>
#include <time.h>

static const rp_time sync_time = RP_SECOND, retry_time = 2 * RP_SECOND;

typedef struct recorder {
    rp_bus *bus;
    rp_path *path;
    rp_buffer replay; ///< All of it, so that nothing is lost if the disk is full for a while.
    size_t written;
    FILE *file; ///< Open for appending and locked, or NULL.
    rp_time sync_at, retry_at;
    bool failing;
} recorder;

void rp_emit_log(rp_bus *bus, rp_bytes file, size_t *logged) {
    rp_bytes fresh = rp_bytes_from(file, *logged);
    if (!fresh.size) return;
    size_t size = sizeof(rp_log_chunk) + fresh.size;
    rp_log_chunk *chunk = rp_allocate(1, size);
    chunk->offset = *logged;
    memcpy(chunk->bytes, fresh.data, fresh.size);
    rp_emit_event(bus, rp_event_create(RP_EVENT_LOG, chunk, size, free));
    *logged = file.size;
}

bool rp_replays_folder(rp_path *folder, rp_error *error) {
    return rp_data_path("replays", folder, error) && rp_make_folders(folder->text, error);
}

/// Each game has a bookmark file, which holds the name of the replay to continue.
static bool bookmark_path(const char *game, rp_path *path, rp_error *error) {
    return rp_data_path(rp_path_of("unfinished/%s", game).text, path, error);
}

bool rp_find_unfinished(const char *game, rp_path *replay) {
    rp_path bookmark, folder;
    rp_buffer name = {0};
    rp_error unused;
    bool found = bookmark_path(game, &bookmark, &unused) && rp_replays_folder(&folder, &unused) &&
                 rp_file_read(bookmark.text, RP_PATH_SIZE, &name, &unused) && name.size;
    if (found) *replay = rp_path_of("%s/%s", folder.text, (const char *)name.data);
    rp_buffer_free(&name);
    return found && rp_file_status_of(replay->text).is_file;
}

static bool update_bookmark(const recorder *self, const rp_outline *outline, rp_error *error) {
    const char *game = outline->header.rules.game, *name = strrchr(self->path->text, '/') + 1;
    rp_path bookmark, marked;
    if (outline->header.id[0]) return true;
    if (!bookmark_path(game, &bookmark, error)) return false;
    bool is_marked =
        rp_find_unfinished(game, &marked) && strcmp(marked.text, self->path->text) == 0;
    if (outline->status == RP_STATUS_FINISHED) {
        if (is_marked) remove(bookmark.text);
        return true;
    }
    return is_marked ||
           rp_file_write(bookmark.text, (rp_bytes){(const uint8_t *)name, strlen(name)},
                         RP_FILE_ORDINARY, error);
}

/// An online match is named by its id, so that coming back to it replaces the earlier part.
static bool name_file(recorder *self, const rp_header *header, rp_error *error) {
    rp_path folder;
    if (!rp_replays_folder(&folder, error)) return false;
    char date[32], suffix[RP_MATCH_ID_SIZE];
    time_t start = (time_t)header->started_at;
    strftime(date, sizeof date, "%Y-%m-%d_%H%M%S", localtime_r(&start, &(struct tm){0}));
    snprintf(suffix, sizeof suffix, "%06x", randombytes_uniform(1U << 24));
    *self->path = rp_path_of("%s/%s_%s_%s.rpl", folder.text, date, header->rules.game,
                             header->id[0] ? header->id : suffix);
    return true;
}

static void close_file(recorder *self) {
    if (self->file) fclose(self->file);
    self->file = NULL;
    self->written = 0;
}

static bool fail_to_write(const recorder *self, rp_error *error) {
    return rp_fail(error, "cannot write %s: %s", self->path->text, strerror(errno));
}

/// Replaces the file whole or not at all, since it may hold a match that is being continued.
static bool write_whole(recorder *self, rp_error *error) {
    rp_bytes replay = rp_buffer_bytes(&self->replay);
    rp_outline outline;
    if (!rp_replay_outline(replay, &outline, error)) return false;
    // Two windows that continue one match each get a file.
    bool needs_name = !self->path->text[0] || rp_file_is_locked_by_another(self->path->text);
    if ((needs_name && !name_file(self, &outline.header, error)) ||
        !rp_file_write(self->path->text, replay, RP_FILE_ORDINARY, error)) {
        return false;
    }
    self->file = rp_file_open_locked(self->path->text);
    if (!self->file) return fail_to_write(self, error);
    self->written = replay.size;
    return update_bookmark(self, &outline, error);
}

static bool write_rest(recorder *self, rp_error *error) {
    if (!self->file) return write_whole(self, error);
    rp_bytes rest = rp_bytes_from(rp_buffer_bytes(&self->replay), self->written);
    self->written += fwrite(rest.data, 1, rest.size, self->file);
    return self->written >= self->replay.size || fail_to_write(self, error);
}

static void handle(void *component, const rp_event *event) {
    recorder *self = component;
    const rp_log_chunk *chunk = event->data;
    if (chunk->offset == 0) close_file(self);
    self->replay.size = chunk->offset;
    rp_buffer_append(&self->replay, chunk->bytes, event->size - sizeof *chunk);
}

/// A write outlives a crash of the program at once, and one of the computer after the next sync.
static rp_time work(void *component, rp_time now) {
    recorder *self = component;
    if (self->written < self->replay.size && now >= self->retry_at) {
        rp_error error;
        bool saved = write_rest(self, &error);
        if (!saved && !self->failing) {
            rp_emit_fault(self->bus, "the replay is not being saved: %s", error.message);
        }
        self->failing = !saved;
        self->retry_at = saved ? 0 : now + retry_time;
        self->sync_at = rp_min(self->sync_at, now + sync_time);
    }
    if (now >= self->sync_at) {
        if (self->file) rp_file_sync(self->file);
        self->sync_at = RP_NEVER;
    }
    return self->written < self->replay.size ? self->retry_at : self->sync_at;
}

/// An online match that goes on without this player gets an end here, to be a whole replay.
static bool save_for_good(recorder *self, rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(rp_buffer_bytes(&self->replay), &outline, error)) return false;
    if (outline.status == RP_STATUS_LIVE) {
        if (self->written > outline.end.offset) close_file(self);
        rp_replay_interrupt(&self->replay, &outline, 0);
    }
    return write_rest(self, error) && (rp_file_sync(self->file) || fail_to_write(self, error)) &&
           update_bookmark(self, &outline, error);
}

static void finish(void *component) {
    recorder *self = component;
    rp_error error;
    if (self->replay.size && !save_for_good(self, &error)) {
        rp_emit_fault(self->bus, "the replay is not saved in full: %s", error.message);
        self->path->text[0] = '\0';
    }
    close_file(self);
    rp_buffer_free(&self->replay);
    free(self);
}

void rp_add_recorder(rp_bus *bus, rp_path *path) {
    recorder *self = RP_NEW(recorder);
    *self = (recorder){bus, path, .sync_at = RP_NEVER};
    rp_manager_add(rp_bus_add_manager(bus, RP_OWN_THREAD),
                   (rp_component){self, RP_ON(LOG), handle, work, .finish = finish});
}
