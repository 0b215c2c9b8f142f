#include "managers/reloader.h"

enum { MAX_MODULE_SIZE = 1 << 30 };

static const rp_time watch_time = 150 * RP_MILLISECOND;

static bool is_build_of(const char *file_name, const char *game) {
    size_t length = strlen(game);
    if (strncmp(file_name, game, length) != 0 || file_name[length] != '-') return false;
    const char *version = file_name + length + 1;
    return strcmp(version + strspn(version, "0123456789"), RP_MODULE_SUFFIX) == 0;
}

/// The module's own file, unless another version beside it is newer.
static rp_file_status find_latest(const rp_module *module, rp_path *latest) {
    rp_path folder = *latest = rp_path_of("%s", module->path);
    rp_file_status newest = rp_file_status_of(module->path);
    *strrchr(folder.text, '/') = '\0';
    rp_buffer names = {0};
    rp_folder_list(folder.text, RP_MODULE_SUFFIX, &names, &(rp_error){""});
    for (int i = 0; i < RP_LENGTH(rp_file_name, &names); i++) {
        const char *name = RP_ITEMS(rp_file_name, &names)[i].text;
        rp_path path = rp_path_of("%s/%s", folder.text, name);
        rp_file_status file = rp_file_status_of(path.text);
        if (!is_build_of(name, module->game->name) || file.written_at <= newest.written_at)
            continue;
        newest = file;
        *latest = path;
    }
    rp_buffer_free(&names);
    return newest;
}

/// Loads a private copy: the loader would hand back the old module for the same path, and a build
/// that overwrites a loaded file would crash the program.
static bool load_copy(rp_module *module, const char *path, rp_error *error) {
    static unsigned copies;
    rp_path name = rp_draft_path(rp_path_of("reloading-%u", copies++).text);
    rp_path copy = {""};
    rp_buffer code = {0};
    bool loaded = rp_file_read(path, MAX_MODULE_SIZE, &code, error) &&
                  rp_data_path(name.text, &copy, error) &&
                  rp_file_write(copy.text, rp_buffer_bytes(&code), RP_FILE_PRIVATE, error) &&
                  rp_module_load(module, copy.text, error);
    remove(copy.text);
    rp_buffer_free(&code);
    if (!loaded) return rp_fail(error, "cannot reload %s: %s", path, error->message);
    free(module->path);
    module->path = rp_duplicate(path, strlen(path) + 1);
    return true;
}

bool rp_reload(rp_reloader *reloader, rp_error *error) {
    rp_path path;
    rp_module fresh;
    reloader->loaded = find_latest(reloader->module, &path);
    if (!load_copy(&fresh, path.text, error)) return false;
    rp_module_unload(reloader->module);
    *reloader->module = fresh;
    return true;
}

typedef struct watcher {
    rp_reloader reloader;
    rp_file_status seen;
} watcher;

static bool same_build(rp_file_status a, rp_file_status b) {
    return a.id == b.id && a.size == b.size && a.changed_at == b.changed_at;
}

static rp_time watch(void *component, rp_time now) {
    watcher *self = component;
    rp_path path;
    rp_file_status stamp = find_latest(self->reloader.module, &path);
    bool settled = stamp.size && same_build(stamp, self->seen);
    self->seen = stamp;
    if (!settled || same_build(stamp, self->reloader.loaded)) return now + watch_time;
    rp_request_transition("rebuilt");
    return RP_NEVER;
}

void rp_add_build_watcher(rp_bus *bus, const rp_reloader *reloader) {
    watcher *self = RP_NEW(watcher);
    self->reloader = *reloader;
    rp_manager_add(rp_bus_add_manager(bus, RP_OWN_THREAD),
                   (rp_component){self, .work = watch, .finish = free});
}
