#include "entity.h"

#include <string.h>

static rp_entity *entity_at(rp_entities entities, int index) {
    return (rp_entity *)((const char *)entities.items + index * entities.stride);
}

static rp_aabb box_at(const rp_stage *stage, rp_entities entities, int index) {
    return rp_entity_object(stage->level, entity_at(entities, index))->box;
}

void rp_draw_entity(const rp_shot *shot, const rp_entity *self) {
    const rp_object *object = rp_entity_object(shot->scenery.level, self);
    if (object->shape == RP_SHAPE_TILE) {
        rp_draw_tile_object(shot->sight.scene, &shot->scenery, object);
    }
}

void rp_place_character(const rp_stage *stage, rp_entity *self) {
    rp_character *character = (rp_character *)self;
    const rp_object *object = rp_entity_object(stage->level, self);
    character->x = object->box.x + object->box.width / 2;
    character->y = object->box.y + object->box.height;
    character->vx = character->vy = 0;
    character->facing = object->flips & RP_TILE_FLIP_X ? -1 : 1;
}

static void move(const rp_stage *stage, rp_character *self) {
    const rp_kind *kind = &stage->kinds[self->entity.kind];
    if (!(self->motion & RP_WEIGHTLESS)) {
        self->vy = rp_min(self->vy + kind->gravity, kind->fastest_fall);
    }
    self->hits = 0;
    if (!self->vx && !self->vy) return;
    rp_terrain terrain = stage->terrain;
    if (self->motion & RP_DROPS_THROUGH) terrain.ledges = 0;
    rp_aabb box = rp_character_box(stage->kinds, self);
    self->hits = (uint16_t)rp_sweep(&terrain, &box, self->vx, self->vy);
    self->x = box.x + box.width / 2;
    self->y = box.y + box.height;
    if (self->hits & (RP_HIT_LEFT | RP_HIT_RIGHT)) self->vx = 0;
    if (self->hits & (RP_HIT_CEILING | RP_HIT_FLOOR)) self->vy = 0;
}

void rp_update_character(const rp_stage *stage, rp_entity *self) {
    rp_actor actor = {stage, (rp_character *)self};
    rp_machine_run(&actor.self->machine, stage->kinds[self->kind].steps, &actor);
    move(stage, actor.self);
}

static int find_kind(const rp_stage *stage, const rp_object *object) {
    const char *name = rp_level_text(stage->level, object->tags.class_name);
    for (int kind = 0; kind < stage->kind_count; kind++) {
        if (stage->kinds[kind].name && strcmp(stage->kinds[kind].name, name) == 0) return kind;
    }
    return -1;
}

int rp_place_entities(const rp_stage *stage, rp_entities room, bool characters) {
    int count = 0;
    for (uint32_t index = 0; index < stage->level->objects.count; index++) {
        const rp_object *object = rp_level_object(stage->level, index);
        int kind = find_kind(stage, object);
        if (kind < 0 || (stage->kinds[kind].steps != NULL) != characters) continue;
        if (count == room.count) return -1;
        int slot = count++;
        for (; slot > 0 && box_at(stage, room, slot - 1).x > object->box.x; slot--) {
            *entity_at(room, slot) = *entity_at(room, slot - 1);
        }
        *entity_at(room, slot) = (rp_entity){(uint16_t)kind, (uint16_t)index, 0};
    }
    for (int i = 0; i < count; i++) {
        const rp_kind *kind = &stage->kinds[entity_at(room, i)->kind];
        if (kind->place) kind->place(stage, entity_at(room, i));
    }
    return count;
}

void rp_update_entities(const rp_stage *stage, rp_entities entities) {
    for (int i = 0; i < entities.count; i++) {
        const rp_kind *kind = &stage->kinds[entity_at(entities, i)->kind];
        if (kind->update) kind->update(stage, entity_at(entities, i));
    }
}

void rp_touch_entities(const rp_stage *stage, rp_entities entities, rp_fixed widest, rp_aabb box,
                       rp_character *by) {
    int first = 0;
    for (int span = entities.count; span > 1; span -= span / 2) {
        if (box_at(stage, entities, first + span / 2).x <= box.x - widest) first += span / 2;
    }
    for (int i = first; i < entities.count; i++) {
        rp_aabb other = box_at(stage, entities, i);
        if (other.x >= box.x + box.width) break;
        if (!rp_boxes_overlap(box, other)) continue;
        const rp_kind *kind = &stage->kinds[entity_at(entities, i)->kind];
        if (kind->touch) kind->touch(stage, entity_at(entities, i), by);
    }
}

static void draw_those_at(const rp_shot *shot, rp_entities entities, uint32_t z) {
    for (int i = 0; i < entities.count; i++) {
        const rp_entity *entity = entity_at(entities, i);
        const rp_kind *kind = &shot->kinds[entity->kind];
        if (kind->draw && rp_entity_object(shot->scenery.level, entity)->z == z) {
            kind->draw(shot, entity);
        }
    }
}

void rp_draw_level(const rp_shot *shot, const rp_entities *lists, int list_count) {
    const rp_level *level = shot->scenery.level;
    for (uint32_t z = 0; z < level->layers.count; z++) {
        rp_draw_layer(&shot->sight, &shot->scenery, z);
        if (!rp_level_layer(level, z)->object_count) continue;
        for (int i = 0; i < list_count; i++) draw_those_at(shot, lists[i], z);
    }
}
