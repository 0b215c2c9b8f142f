#include "archive/edition.h"

#include "archive/json.h"

#include <string.h>

const rp_edition *rp_catalog_find(const rp_catalog *catalog, const char *name, uint32_t version) {
    const rp_edition *found = NULL;
    for (int i = 0; i < catalog->count; i++) {
        const rp_edition *edition = &catalog->editions[i];
        if (strcmp(edition->name, name) != 0 || (version && version != edition->version)) continue;
        if (!found || (edition->game && !found->game)) found = edition;
    }
    return found;
}

const json_t *rp_edition_mode(const rp_edition *edition, const char *name) {
    const json_t *modes = json_object_get(edition->description, "modes");
    for (size_t i = 0; i < json_array_size(modes); i++) {
        const json_t *mode = json_array_get(modes, i);
        if (!name[0] || strcmp(rp_member_text(mode, "name"), name) == 0) return mode;
    }
    return NULL;
}
