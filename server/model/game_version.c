#include "model/game_version.h"

#include "model/json.h"

#include <string.h>

const rp_game_version *rp_catalog_find(const rp_catalog *catalog, const char *name,
                                       uint32_t version) {
    const rp_game_version *found = NULL;
    for (int i = 0; i < catalog->count; i++) {
        const rp_game_version *game_version = &catalog->game_versions[i];
        if (strcmp(game_version->name, name) != 0 || (version && version != game_version->version))
            continue;
        if (!found || (game_version->game && !found->game)) found = game_version;
    }
    return found;
}

const json_t *rp_game_version_mode(const rp_game_version *game_version, const char *name) {
    const json_t *modes = json_object_get(game_version->description, "modes");
    for (size_t i = 0; i < json_array_size(modes); i++) {
        const json_t *mode = json_array_get(modes, i);
        if (!name[0] || strcmp(rp_member_text(mode, "name"), name) == 0) return mode;
    }
    return NULL;
}
