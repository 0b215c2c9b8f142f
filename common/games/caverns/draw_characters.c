#include "draw_parts.h"

#include <math.h>

enum { TUMBLE_TICKS = 45 };

static rp_vec2 feet_of(const rp_shot *shot, const rp_character *body) {
    const rp_fixed teleport = RP_FIXED(3 * TILE);
    return (rp_vec2){rp_fixed_to_float(rp_smooth(shot->sight.view, &body->x, teleport)),
                     rp_fixed_to_float(rp_smooth(shot->sight.view, &body->y, teleport))};
}

/// Knocked up, away and over, as it fades.
static void draw_tumbling(const rp_shot *shot, int frame, rp_vec2 feet, int away, float age) {
    if (age >= TUMBLE_TICKS) return;
    rp_vec2 flung = {feet.x + 0.6F * away * age, feet.y + age * (0.09F * age - 3)};
    rp_element *body = draw_standing(shot, frame, flung);
    body->scale.y = -1;
    body->rotation = 0.1F * away * age;
    body->color = rp_fade(WHITE, 3 * (1 - age / TUMBLE_TICKS));
    draw_burst(shot, (rp_vec2){feet.x, feet.y - 6}, 16, age / 16, WHITE);
}

void draw_enemy(const rp_shot *shot, const rp_entity *self) {
    const rp_character *body = (const rp_character *)self;
    const rp_level *level = shot->scenery.level;
    rp_vec2 feet = feet_of(shot, body);
    if (!rp_in_sight(&shot->sight, feet, 3 * TILE)) return;
    uint32_t tile = rp_entity_object(level, self)->tile, now = world_of(shot)->now;
    int frame = (int)(tile - rp_find_tileset(level, tile)->first_tile);
    if (self->kind != BAT) frame += (int)(now / 8 % 2);
    if (body->machine.state != LURKING) frame = SPRITE_BAT_FLYING + (int)(now / 6 % 2);
    if (self->stamp) {
        draw_tumbling(shot, frame, feet, body->facing, ticks_since(shot->sight.view, self->stamp));
    } else {
        draw_standing(shot, frame, feet)->scale.x = (float)body->facing;
    }
}

static int pose_of(const cavern *world, const hero *self) {
    const rp_character *body = &self->body;
    if (body->machine.state == CLIMBING) return POSE_CLIMBING;
    if (body->machine.state != WALKING) return POSE_LEAPING;
    if (body->vx && self->present) return POSE_RUNNING + (int)(world->now / 5 % 4);
    bool lands = self->landed_at && world->now - self->landed_at < 5;
    return lands || world->now % 70 > 50 ? POSE_CROUCHING : POSE_STANDING;
}

static void draw_swing(const rp_shot *shot, const hero *self, rp_vec2 feet) {
    rp_scene *scene = shot->sight.scene;
    float progress = fminf(1, ticks_since(shot->sight.view, self->swung_at) / 6);
    rp_begin_group(scene, feet.x, feet.y - 7)->scale.x = (float)self->body.facing;
    rp_begin_group(scene, 2, 0)->rotation = 2.1F * progress - 0.4F;
    static const rp_vec2 trail[] = {{0, -19}, {-8, -17}, {-15, -11}, {-7, -14}, {0, -13}};
    rp_draw_path(scene, trail, RP_COUNT(trail), rp_fade(WHITE, 0.6F * progress));
    draw_standing(shot, SPRITE_PICK, (rp_vec2){0, -1});
    rp_end_group(scene);
    rp_end_group(scene);
}

static void draw_dust(const rp_shot *shot, rp_vec2 feet, float age) {
    for (int side = -1; side <= 1 && age < 10; side += 2) {
        rp_draw_rect(shot->sight.scene, feet.x + side * (5 + 0.6F * age) - 1, feet.y - 2 - age / 5,
                     2, 2, rp_fade(WHITE, 0.7F - age / 14));
    }
}

void draw_hero(const rp_shot *shot, const rp_entity *entity) {
    const hero *self = (const hero *)entity;
    const rp_character *body = &self->body;
    const cavern *world = world_of(shot);
    const rp_view *view = shot->sight.view;
    rp_vec2 feet = feet_of(shot, body), chest = {feet.x, feet.y - 7};
    int state = body->machine.state;
    int frame = SPRITE_HEROES + self->character * POSE_COUNT + pose_of(world, self);
    if (!self->joined || state == OUT || !rp_in_sight(&shot->sight, feet, 3 * TILE)) return;
    if (state == FALLEN) {
        draw_tumbling(shot, frame, feet, -body->facing, ticks_since(view, self->fell_at));
        return;
    }
    if (state == ESCAPED) {
        float age = (float)body->machine.age;
        draw_standing(shot, frame, feet)->color = rp_fade(WHITE, 1 - age / 20);
        draw_burst(shot, chest, 36, age / 40, GOLD);
        return;
    }
    if (is_swinging(world, self) && self->present) draw_swing(shot, self, feet);
    rp_element *sprite = draw_standing(shot, frame, feet);
    bool other_hand = rp_fixed_floor(body->y) / 8 % 2;
    sprite->scale.x = state != CLIMBING ? (float)body->facing : other_hand ? -1 : 1;
    bool blinks = self->shield && entity->stamp && world->now / 4 % 2;
    if (blinks || !self->present) sprite->color = rp_fade(WHITE, 0.4F);
    if (self->landed_at) draw_dust(shot, feet, ticks_since(view, self->landed_at));
    if (entity->stamp) draw_burst(shot, chest, 20, ticks_since(view, entity->stamp) / 20, WHITE);
}

void draw_names(const rp_shot *shot, int own_seat) {
    const cavern *world = world_of(shot);
    float size = fminf(8, fmaxf(5, 13 / shot->sight.zoom));
    rp_labels labels = {0};
    for (int seat = 0; seat < world->seat_count; seat++) {
        const hero *self = &world->heroes[seat];
        if (seat == own_seat || !self->joined || self->body.machine.state >= FALLEN) continue;
        const char *name = shot->sight.view->names[seat];
        rp_vec2 at = feet_of(shot, &self->body);
        at.y -= 17 + size / 2;
        draw_label(shot->sight.scene, rp_place_label(&labels, at, size, name), size,
                   RP_ALIGN_CENTER, rp_fade(WHITE, self->present ? 0.85F : 0.4F), name);
    }
}
