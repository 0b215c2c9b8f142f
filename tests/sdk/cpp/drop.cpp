// A box falls down a shaft, and scores the height at which it lands.
#include "assets.h"

#include <reprise/reprise.h>

extern "C" {
#include "kit/level.h"
}

namespace {

RP_STATE_BEGIN
struct World {
    rp_aabb box;
};
RP_STATE_END

const rp_control controls[] = {{"nothing", RP_BUTTON}};
const rp_mode modes[] = {{"only", "Only"}};
const rp_field fields[] = {RP_FIELD(World, box.y, RP_FIELD_FIXED)};

void init(void *state, const rp_setup *) {
    static_cast<World *>(state)->box = {0, 0, RP_FIXED(8), RP_FIXED(8)};
}

bool update(void *state, const rp_input *, uint32_t) {
    rp_terrain terrain = rp_level_terrain(rp_level_of(&shaft_level));
    return !rp_sweep(&terrain, &static_cast<World *>(state)->box, 0, rp_fixed_cos(0) * 5);
}

void report(const void *state, rp_report *results) {
    results->seats[0].score = rp_fixed_floor(static_cast<const World *>(state)->box.y);
}

} // namespace

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "drop",
    .title = "Drop",
    .version = RP_GAME_VERSION,
    .min_seats = 1,
    .max_seats = 1,
    .modes = RP_LIST(modes),
    .controls = RP_LIST(controls),
    .fields = RP_LIST(fields),
    .assets = rp_embedded_assets,
    .state_size = sizeof(World),
    .init = init,
    .update = update,
    .report = report,
};
