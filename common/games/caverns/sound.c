#include "assets.h"
#include "caverns.h"

#include <math.h>

enum { LONGEST_SOUND = 70, EARSHOT = 20 * TILE };

typedef struct listener {
    const cavern *world;
    const rp_view *view;
    rp_sounds *wanted;
} listener;

static bool is_recent(const listener *ear, uint32_t start) {
    return start && start <= ear->world->now && ear->world->now - start < LONGEST_SOUND;
}

static void play_everywhere(const listener *ear, const rp_asset *sound, uint32_t key,
                            uint32_t start) {
    if (is_recent(ear, start)) rp_play(ear->wanted, sound, key, start)->volume = 0.5F;
}

/// As loud as it is at the nearest camera on the screen.
static void play_at(const listener *ear, const rp_asset *sound, uint32_t key, uint32_t start,
                    rp_fixed x, rp_fixed y, float volume) {
    if (!is_recent(ear, start)) return;
    float nearest = EARSHOT, across = 0;
    for (int seat = 0; seat < ear->world->seat_count; seat++) {
        const hero *self = &ear->world->heroes[seat];
        if (ear->view->follow == RP_FOLLOW_ALL ? !self->joined : ear->view->follow != seat)
            continue;
        float dx = rp_fixed_to_float(x - self->camera.x),
              dy = rp_fixed_to_float(y - self->camera.y);
        float distance = sqrtf(dx * dx + 2 * dy * dy);
        if (distance >= nearest) continue;
        nearest = distance;
        across = dx;
    }
    if (nearest >= EARSHOT) return;
    rp_sound *heard = rp_play(ear->wanted, sound, key, start);
    heard->volume = volume * fminf(1, 1.3F * (1 - nearest / EARSHOT));
    heard->pan = across / EARSHOT;
}

static void play_fixture(const listener *ear, const rp_entity *self) {
    rp_aabb box = rp_entity_object(level_of(ear->world), self)->box;
    uint32_t key = self->object, start = self->stamp;
    switch (self->kind) {
    case GEM: play_at(ear, &gem_wav, key, start, box.x, box.y, 0.5F); break;
    case SPRING: play_at(ear, &spring_wav, key, start, box.x, box.y, 0.6F); break;
    case VENT: play_at(ear, &flame_wav, key, start + VENT_WARNING, box.x, box.y, 0.25F); break;
    case LANTERN: play_everywhere(ear, &lantern_wav, key, start); break;
    case LEVER: play_everywhere(ear, &gate_wav, key, start); break;
    default: break;
    }
}

void list_sounds(const void *state, const rp_view *view, rp_sounds *wanted) {
    const cavern *world = state;
    const listener ear = {world, view, wanted};
    if (!world->escaped_at) {
        rp_sound *music = rp_play(wanted, &music_ogg, 0, 0);
        music->loop = true;
        music->volume = 0.35F;
    }
    play_everywhere(&ear, &fanfare_ogg, 0, world->exit_opened_at);
    play_everywhere(&ear, &fanfare_ogg, 1, world->escaped_at);
    for (int seat = 0; seat < world->seat_count; seat++) {
        const hero *self = &world->heroes[seat];
        play_at(&ear, &jump_wav, seat, self->jumped_at, self->body.x, self->body.y, 0.25F);
        play_at(&ear, &swing_wav, seat, self->swung_at, self->body.x, self->body.y, 0.3F);
        play_at(&ear, &hurt_wav, seat, self->fell_at, self->body.x, self->body.y, 0.5F);
    }
    for (int i = 0; i < world->enemy_count; i++) {
        const rp_character *enemy = &world->enemies[i];
        play_at(&ear, &stomp_wav, i, enemy->entity.stamp, enemy->x, enemy->y, 0.5F);
    }
    for (int i = 0; i < world->fixture_count; i++) play_fixture(&ear, &world->fixtures[i]);
}
