#include "sys/system.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/// dlopen() maps a file that is half copied or half linked, and dies on touching what is missing.
static bool is_cut_short(const char *path) {
    ElfW(Ehdr) header;
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool is_elf =
        fread(&header, sizeof header, 1, file) == 1 && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    fclose(file);
    return is_elf && header.e_shoff + (size_t)header.e_shnum * header.e_shentsize >
                         (size_t)rp_file_status_of(path).size;
}

void *rp_system_load(const char *path, rp_error *error) {
    if (is_cut_short(path)) {
        rp_error_set(error, "%s: not a game module: it is cut short", path);
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module) return module;
    const char *cause = dlerror();
    const bool lacks_library = strncmp(cause, path, strlen(path)) != 0;
    if (lacks_library) {
        rp_error_set(error, "%s needs a library that must be installed: %s", path, cause);
    } else {
        rp_error_set(error, "not a game module: %s", cause);
    }
    return NULL;
}

void *rp_system_symbol(void *module, const char *name) {
    return dlsym(module, name);
}

void rp_system_unload(void *module) {
    dlclose(module);
}
