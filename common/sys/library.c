#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem().
#include "sys/library.h"

#include "core/descriptor.h"
#include "sandbox/module/interface.h"
#include "sandbox/sandbox.h"
#include "sys/bundle.h"
#include "sys/logger.h"
#include "sys/native_engine.h"
#include "sys/system.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

typedef struct module_kind {
    const char *system, *suffix, *signature;
} module_kind;

#ifdef _WIN32
static const module_kind own = {"Windows"}, foreign = {"Linux", ".so", "\177ELF"};
#else
static const module_kind own = {"Linux"}, foreign = {"Windows", ".dll", "MZ"};
#endif

static bool is_foreign(const char *path) {
    char start[8] = "";
    FILE *file = rp_system_open(path);
    if (!file) return false;
    const bool is_read = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return is_read && strncmp(start, foreign.signature, strlen(foreign.signature)) == 0;
}

static bool explain_foreign(const char *path, rp_error *error) {
    return rp_fail(error, "%s is for %s: get the game's %s download", path, foreign.system,
                   own.system);
}

static bool open_sandbox(rp_module *module, const rp_native_rules *rules, rp_error *error) {
    if (rules->version != RP_SANDBOX_VERSION) {
        return rp_fail(error, "it needs sandbox %u, and this Reprise has %d: upgrade Reprise",
                       rules->version, RP_SANDBOX_VERSION);
    }
    module->game = rp_sandbox_open(&rp_native_engine, rules, error);
    return module->game;
}

static bool find_game(rp_module *module, rp_error *error) {
    const rp_native_rules *rules = rp_system_symbol(module->handle, "rp_sandboxed_rules");
    if (rules) return open_sandbox(module, rules, error);
    module->game = rp_system_symbol(module->handle, "reprise_game");
    if (!module->game) return rp_fail(error, "not a game module: it does not define reprise_game");
    if (!rp_game_validate(module->game, error)) return false;
    const rp_asset *const *embedded = rp_system_symbol(module->handle, "rp_embedded_assets");
    return !embedded || !*embedded || module->game->assets ||
           rp_fail(error, "it has assets, but its descriptor lacks .assets = rp_embedded_assets");
}

bool rp_module_load(rp_module *module, const char *path, rp_error *error) {
    *module = (rp_module){0};
    if (is_foreign(path)) return explain_foreign(path, error);
    module->handle = rp_system_load(path, error);
    if (!module->handle) return false;
    if (!find_game(module, error)) {
        rp_module_unload(module);
        return rp_fail_in(error, path);
    }
    module->path = rp_duplicate(path, strlen(path) + 1);
    return true;
}

void rp_module_unload(rp_module *module) {
    if (module->handle && module->game && rp_system_symbol(module->handle, "rp_sandboxed_rules")) {
        rp_sandbox_close(module->game);
    }
    if (module->handle) rp_system_unload(module->handle);
    free(module->path);
    *module = (rp_module){0};
}

rp_path rp_module_wasm_path(const rp_module *module) {
    return rp_path_of("%.*s.wasm", (int)(strlen(module->path) - strlen(RP_MODULE_SUFFIX)),
                      module->path);
}

static bool holds_text(rp_bytes wasm, const char *text) {
    return memmem(wasm.data, wasm.size, text, strlen(text));
}

static bool holds_names_of(rp_bytes wasm, const rp_game *game) {
    bool holds = wasm.size > 4 && memcmp(wasm.data, "\0asm", 4) == 0 &&
                 holds_text(wasm, game->name) && holds_text(wasm, game->title);
    for (int i = 0; holds && i < game->modes.count; i++) {
        holds = holds_text(wasm, game->modes.items[i].name);
    }
    for (int i = 0; holds && i < game->controls.count; i++) {
        holds = holds_text(wasm, game->controls.items[i].name);
    }
    return holds;
}

bool rp_module_check_wasm(const rp_module *module, rp_bytes wasm, rp_error *error) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_hash_sha256(hash, wasm.data, wasm.size);
    sodium_bin2hex(hex, sizeof hex, hash, sizeof hash);
    const char *expected = rp_system_symbol(module->handle, "rp_wasm_sha256");
    return (expected ? strcmp(hex, expected) == 0 : holds_names_of(wasm, module->game)) ||
           rp_fail(error, "%s was not built with %s; build the game again, and copy both files",
                   rp_module_wasm_path(module).text, module->path);
}

static int compare_modules(const void *a, const void *b) {
    const rp_game *first = ((const rp_module *)a)->game, *second = ((const rp_module *)b)->game;
    int order = strcmp(first->name, second->name);
    return order ? order : rp_sign((int64_t)second->version - first->version);
}

void rp_library_add(rp_library *library, rp_module module) {
    if (rp_library_find(library, module.game->name, module.game->version, &(rp_error){""})) {
        rp_module_unload(&module);
        return;
    }
    rp_buffer modules = {(uint8_t *)library->modules, library->count * sizeof module, 0};
    rp_buffer_append(&modules, &module, sizeof module);
    *library = (rp_library){RP_ITEMS(rp_module, &modules), library->count + 1};
    qsort(library->modules, library->count, sizeof module, compare_modules);
}

/// One that has this system's build beside it is no mistake.
static void warn_of_foreign_modules(const char *folder) {
    rp_buffer names = {0};
    rp_error error;
    rp_folder_list(folder, foreign.suffix, &names, &error);
    for (int i = 0; i < RP_LENGTH(rp_file_name, &names); i++) {
        const rp_path path = rp_path_of("%s/%s", folder, RP_ITEMS(rp_file_name, &names)[i].text);
        const int stem = (int)(strlen(path.text) - strlen(foreign.suffix));
        if (rp_file_status_of(rp_path_of("%.*s" RP_MODULE_SUFFIX, stem, path.text).text).exists) {
            continue;
        }
        explain_foreign(path.text, &error);
        rp_say(RP_WARNING, "%s", error.message);
    }
    rp_buffer_free(&names);
}

bool rp_library_add_folder(rp_library *library, const char *folder, rp_error *error) {
    rp_buffer names = {0};
    if (!rp_folder_list(folder, RP_MODULE_SUFFIX, &names, error)) return false;
    for (int i = 0; i < RP_LENGTH(rp_file_name, &names); i++) {
        rp_module module;
        rp_path path = rp_path_of("%s/%s", folder, RP_ITEMS(rp_file_name, &names)[i].text);
        if (rp_module_load(&module, path.text, error)) {
            rp_library_add(library, module);
        } else {
            rp_say(RP_WARNING, "%s", error->message);
        }
    }
    rp_buffer_free(&names);
    warn_of_foreign_modules(folder);
    return true;
}

bool rp_library_add_installed(rp_library *library, const char *program, rp_error *error) {
    const rp_path installed =
        rp_this_bundle.name ? rp_path_of("%s/games", rp_system_program_folder(program).text)
                            : rp_path_of("%s/lib/reprise/games", rp_install_root(program).text);
    if (rp_file_status_of(installed.text).exists) {
        return rp_library_add_folder(library, installed.text, error);
    }
    if (rp_this_bundle.name) {
        rp_say(RP_WARNING, "%s is missing: unpack the whole download, and start it from there",
               installed.text);
    }
    return true;
}

void rp_library_close(rp_library *library) {
    for (int i = 0; i < library->count; i++) rp_module_unload(&library->modules[i]);
    free(library->modules);
    *library = (rp_library){0};
}

const rp_module *rp_library_find(const rp_library *library, const char *name, uint32_t version,
                                 rp_error *error) {
    for (int i = 0; i < library->count; i++) {
        const rp_game *game = library->modules[i].game;
        if (strcasecmp(game->name, name) == 0 && (!version || version == game->version)) {
            return &library->modules[i];
        }
    }
    if (version) {
        rp_error_set(error, "%s version %u is not installed", name, version);
    } else {
        rp_error_set(error, "unknown game %s", name);
    }
    for (int i = 0; i < library->count; i++) {
        const rp_game *game = library->modules[i].game;
        rp_error_set(error, "%s%s %s version %u", error->message,
                     i ? "," : "; installed:", game->name, game->version);
    }
    return NULL;
}
