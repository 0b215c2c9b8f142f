// The games that are installed. Native code is loaded here and nowhere else, and only from local
// folders.
#pragma once

#include "sys/file.h"

#include <reprise/game.h>

#ifdef _WIN32
#define RP_MODULE_SUFFIX ".dll"
#else
#define RP_MODULE_SUFFIX ".so"
#endif

typedef struct rp_module {
    const rp_game *game;
    char *path;   ///< Of NAME-VERSION.so. Its WebAssembly build lies beside it.
    void *handle; ///< NULL for a game that is linked into the program.
    uint64_t spare[2];
} rp_module;

bool rp_module_load(rp_module *module, const char *path, rp_error *error);
void rp_module_unload(rp_module *module);
rp_path rp_module_wasm_path(const rp_module *module);

/// Fails, naming both files, unless `wasm` is the WebAssembly that was built with the module. A
/// module from 1.0 does not say which that is, so it is only held to be of the same game.
///
/// Loading does not ask this, since the two differ for a moment in every rebuild.
bool rp_module_check_wasm(const rp_module *module, rp_bytes wasm, rp_error *error);

/// Zeroed, it is empty. Once filled, any thread may read it.
typedef struct rp_library {
    rp_module *modules; ///< By name, and then newest version first.
    int count;
    uint64_t spare[4];
} rp_library;

/// Of two games with the same name and version, the first added wins. A module that cannot be
/// loaded is skipped with a warning; a folder that cannot be read is a failure.
bool rp_library_add_folder(rp_library *library, const char *folder, rp_error *error);

/// Adds the games that were installed with `program` (argv[0]).
bool rp_library_add_installed(rp_library *library, const char *program, rp_error *error);

/// Takes over `module`. Unloads it if the library has that name and version already.
void rp_library_add(rp_library *library, rp_module module);
void rp_library_close(rp_library *library);

/// `name` may be in any letter case, and `version` 0 asks for the newest. Returns NULL with an
/// error that lists what is installed.
const rp_module *rp_library_find(const rp_library *library, const char *name, uint32_t version,
                                 rp_error *error);
