// A match of Caverns whose state a test can read and rearrange.
#pragma once

#include "games/caverns/caverns.h"
#include "support/testing.h"

#include <string.h>

#define HOLD(button) (1U << (button))

typedef struct cave {
    rp_recording recording;
    cavern *world;
    const rp_level *level;
} cave;

static inline cave enter_with(const rp_header *header) {
    const rp_game *game = test_game("caverns");
    cave self;
    rp_error error;
    if (!rp_recording_start(&self.recording, game, header, &error)) fail_msg("%s", error.message);
    self.world = self.recording.match.state;
    char name[64];
    snprintf(name, sizeof name, "%s.level", game->modes.items[self.world->level].name);
    const rp_asset *const *asset = game->assets;
    while (strcmp((*asset)->name, name) != 0) asset++;
    self.level = rp_level_of(*asset);
    if (!self.level) abort();
    return self;
}

static inline cave enter(const char *mode, int players, uint64_t seed) {
    rp_header header = test_header(test_game("caverns"), mode, players, seed);
    return enter_with(&header);
}

static inline void leave(cave *self) {
    rp_recording_free(&self->recording);
}

static inline void hold(cave *self, int seat, unsigned buttons) {
    rp_recording_set_input(&self->recording, seat, &(rp_input){.held = buttons});
}

/// Plays with the first seat holding `buttons`. Returns whether the match goes on.
static inline bool play(cave *self, unsigned buttons, int ticks) {
    hold(self, 0, buttons);
    for (int i = 0; i < ticks; i++) rp_recording_step(&self->recording);
    return self->recording.status == RP_STATUS_LIVE;
}

/// The `nth` fixture of a kind, from the left; or NULL.
static inline rp_entity *fixture(const cave *self, int kind, int nth) {
    for (int i = 0; i < self->world->fixture_count; i++) {
        if (self->world->fixtures[i].kind == kind && nth-- == 0) return &self->world->fixtures[i];
    }
    return NULL;
}

static inline void put(cave *self, int seat, rp_fixed x, rp_fixed y) {
    hero *who = &self->world->heroes[seat];
    who->body.x = x;
    who->body.y = y;
    who->body.vx = who->body.vy = 0;
    who->body.hits = 0;
    who->shield = who->coyote = 0;
}

static inline void put_at(cave *self, int seat, const rp_entity *place) {
    rp_aabb box = rp_entity_object(self->level, place)->box;
    put(self, seat, box.x + box.width / 2, box.y + box.height);
}
