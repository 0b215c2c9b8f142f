#include "managers/reloader.h"

#include <dirent.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MODULE_SIZE = 1 << 30 };

static const rp_time watch_time = 150 * RP_MILLISECOND;

static bool is_build_of(const char *file_name, const char *game) {
    size_t length = strlen(game);
    if (strncmp(file_name, game, length) != 0 || file_name[length] != '-') return false;
    const char *version = file_name + length + 1;
    return strcmp(version + strspn(version, "0123456789"), ".so") == 0;
}

/// The module's own file, unless another version beside it is newer.
static rp_build_stamp find_latest(const rp_module *module, rp_path *latest) {
    struct stat newest = {0}, status;
    rp_path own = *latest = rp_path_of("%s", module->path);
    stat(own.text, &newest);
    const char *folder_path = dirname(own.text);
    DIR *folder = opendir(folder_path);
    for (const struct dirent *file; folder && (file = readdir(folder));) {
        if (is_build_of(file->d_name, module->game->name) &&
            fstatat(dirfd(folder), file->d_name, &status, 0) == 0 &&
            status.st_mtime > newest.st_mtime) {
            newest = status;
            *latest = rp_path_of("%s/%s", folder_path, file->d_name);
        }
    }
    if (folder) closedir(folder);
    return (rp_build_stamp){(int64_t)newest.st_ino, newest.st_size, newest.st_ctime};
}

/// Loads a private copy: the loader would hand back the old module for the same path, and a build
/// that overwrites a loaded file would crash the program.
static bool load_copy(rp_module *module, const char *path, rp_error *error) {
    static unsigned copies;
    char name[64];
    snprintf(name, sizeof name, "reloading-%d-%u.so", getpid(), copies++);
    rp_path copy = {""};
    rp_buffer code = {0};
    bool loaded = rp_file_read(path, MAX_MODULE_SIZE, &code, error) &&
                  rp_data_path(name, &copy, error) &&
                  rp_file_write(copy.text, rp_buffer_bytes(&code), RP_FILE_PRIVATE, error) &&
                  rp_module_load(module, copy.text, error);
    unlink(copy.text);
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
    rp_build_stamp seen;
} watcher;

static bool same_build(rp_build_stamp a, rp_build_stamp b) {
    return a.inode == b.inode && a.size == b.size && a.changed_at == b.changed_at;
}

static rp_time watch(void *component, rp_time now) {
    watcher *self = component;
    rp_path path;
    rp_build_stamp stamp = find_latest(self->reloader.module, &path);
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
