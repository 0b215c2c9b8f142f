// What the archive knows of one rules version of a game. It outlasts the game's installation.
#pragma once

#include "core/memory.h"

#include <jansson.h>
#include <reprise/game.h>

typedef struct rp_game_version {
    int64_t key;
    char name[RP_IDENTIFIER_SIZE];
    uint32_t version;
    json_t *description; ///< Its object in /api/games.
    const rp_game *game; ///< NULL unless it is installed.
} rp_game_version;

/// By name, and then newest first. Any thread may read it.
typedef struct rp_catalog {
    rp_game_version *game_versions;
    int count;
    /// Takes its place once another server has told of more game versions. Both stay good.
    struct rp_catalog *_Atomic newer;
} rp_catalog;

/// `version` 0 asks for the newest that is installed, or else the newest. NULL if there is none.
const rp_game_version *rp_catalog_find(const rp_catalog *catalog, const char *name,
                                       uint32_t version);

/// The description of a mode, or of the first if `name` is "". NULL if there is none.
const json_t *rp_game_version_mode(const rp_game_version *game_version, const char *name);
