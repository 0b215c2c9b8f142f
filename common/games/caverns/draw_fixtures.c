#include "assets.h"
#include "draw_parts.h"

#include <math.h>

/// A fixture as it is on this frame.
typedef struct sighting {
    rp_vec2 feet, middle;
    float height;
    float age; ///< Of its stamp.
    bool seen;
} sighting;

static sighting sight_of(const rp_shot *shot, const rp_entity *self) {
    rp_aabb box = rp_entity_object(shot->scenery.level, self)->box;
    float x = rp_fixed_to_float(box.x + box.width / 2), y = rp_fixed_to_float(box.y + box.height);
    float height = rp_fixed_to_float(box.height);
    return (sighting){{x, y},
                      {x, y - height / 2},
                      height,
                      ticks_since(shot->sight.view, self->stamp),
                      rp_in_sight(&shot->sight, (rp_vec2){x, y}, height + 2 * TILE)};
}

void draw_gem(const rp_shot *shot, const rp_entity *self) {
    sighting gem = sight_of(shot, self);
    if (!gem.seen) return;
    if (self->stamp) {
        draw_burst(shot, gem.middle, 14, gem.age / 18, PINK);
        return;
    }
    uint32_t clock = world_of(shot)->now + 17 * self->object, glint = clock / 5 % 20;
    float bob = fabsf((float)(clock % 80) / 20 - 2) - 1;
    draw_glow(shot, (rp_vec2){gem.middle.x, gem.middle.y + bob}, 12, rp_fade(PINK, 0.35F));
    draw_standing(shot, SPRITE_GEM + (glint < 4 ? (int)glint : 0),
                  (rp_vec2){gem.feet.x, gem.feet.y + bob});
}

void draw_lantern(const rp_shot *shot, const rp_entity *self) {
    sighting lantern = sight_of(shot, self);
    if (!lantern.seen) return;
    rp_vec2 flame = {lantern.feet.x, lantern.feet.y - 9};
    if (!self->stamp) {
        draw_glow(shot, flame, 12, rp_fade(WHITE, 0.25F));
        rp_draw_entity(shot, self);
        return;
    }
    int flicker = (int)(world_of(shot)->now / 9 % 2);
    draw_glow(shot, flame, fminf(30, 3 * lantern.age) + flicker, rp_fade(GOLD, 0.4F));
    draw_standing(shot, SPRITE_LANTERN_LIT + flicker, lantern.feet);
    draw_burst(shot, flame, 24, lantern.age / 30, GOLD);
}

void draw_lever(const rp_shot *shot, const rp_entity *self) {
    sighting lever = sight_of(shot, self);
    if (!lever.seen) return;
    if (self->stamp) {
        draw_standing(shot, SPRITE_LEVER_PULLED, lever.feet);
        draw_burst(shot, lever.middle, 20, lever.age / 24, WHITE);
    } else {
        draw_glow(shot, lever.middle, 18, rp_fade(WHITE, 0.3F));
        rp_draw_entity(shot, self);
    }
}

void draw_gate(const rp_shot *shot, const rp_entity *self) {
    sighting gate = sight_of(shot, self);
    if (!gate.seen) return;
    float raised = self->stamp ? fminf(2 * gate.age, gate.height - 4) : 0;
    rp_begin_clip(shot->sight.scene, gate.feet.x - TILE / 2.0F, gate.feet.y - gate.height, TILE,
                  gate.height);
    for (int y = 0; y < (int)gate.height; y += TILE) {
        rp_draw_sprite(shot->sight.scene, &sprites, SPRITE_GATE, 0, y - raised);
    }
    rp_end_group(shot->sight.scene);
}

void draw_exit(const rp_shot *shot, const rp_entity *self) {
    sighting door = sight_of(shot, self);
    const cavern *world = world_of(shot);
    if (!door.seen) return;
    rp_rect source = rp_tile_source(&sprites, SPRITE_EXIT + (world->exit_opened_at ? 2 : 0));
    source.width = source.height = 2 * TILE;
    if (world->exit_opened_at) draw_glow(shot, door.middle, 48, rp_fade(GOLD, 0.5F));
    rp_draw_image_part(shot->sight.scene, &sprites_png, source, door.feet.x - TILE,
                       door.feet.y - 2 * TILE);
    if (world->exit_opened_at) return;
    char missing[16];
    snprintf(missing, sizeof missing, "%d more", world->gems_needed - world->gems);
    draw_label(shot->sight.scene, (rp_vec2){door.feet.x, door.feet.y - 38}, 7, RP_ALIGN_CENTER,
               PINK, missing);
}

void draw_spring(const rp_shot *shot, const rp_entity *self) {
    sighting spring = sight_of(shot, self);
    if (!spring.seen) return;
    if (self->stamp && spring.age < 8) {
        draw_standing(shot, SPRITE_SPRING_PRESSED, spring.feet);
    } else {
        rp_draw_entity(shot, self);
    }
}

static void draw_sparks(const rp_shot *shot, sighting vent) {
    draw_glow(shot, vent.feet, 6 + vent.age / 2, 0xff9a2e80);
    for (int i = 0; i < 4; i++) {
        int rise = ((int)vent.age + 5 * i) % 14;
        rp_draw_rect(shot->sight.scene, vent.feet.x - 4 + 2 * i, vent.feet.y - 3 - rise, 1, 2,
                     GOLD);
    }
}

static void draw_flame(const rp_shot *shot, sighting vent) {
    float growth = fminf(1, fminf(vent.age - VENT_WARNING + 1, VENT_BURNT_OUT - vent.age) / 4);
    int flicker = (int)vent.age / 3 % 2, count = (int)vent.height / TILE;
    draw_glow(shot, vent.middle, 36 * growth, 0xff9a2e70);
    rp_begin_group(shot->sight.scene, vent.feet.x, vent.feet.y)->scale.y = growth;
    for (int i = 0; i < count; i++) {
        draw_standing(shot, (i == count - 1 ? SPRITE_FLAME_TIP : SPRITE_FLAME) + flicker,
                      (rp_vec2){0, (float)(-i * TILE)});
    }
    rp_end_group(shot->sight.scene);
}

void draw_vent(const rp_shot *shot, const rp_entity *self) {
    sighting vent = sight_of(shot, self);
    if (!vent.seen) return;
    if (vent.age < VENT_WARNING) {
        draw_sparks(shot, vent);
    } else if (vent.age < VENT_BURNT_OUT) {
        draw_flame(shot, vent);
    }
    draw_standing(shot, SPRITE_VENT, vent.feet);
}
