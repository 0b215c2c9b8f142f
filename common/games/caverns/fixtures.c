// What stays in its place. A hero touches these with its body, and with its pick in a swing.
#include "caverns.h"

/// Whether a hero's own body is at the middle of a fixture.
static bool is_inside(const rp_stage *stage, const rp_entity *self, const rp_character *by) {
    rp_aabb box = rp_entity_object(stage->level, self)->box;
    rp_aabb middle = {box.x + box.width / 2 - RP_FIXED(3), box.y + RP_FIXED(4), RP_FIXED(6),
                      box.height - RP_FIXED(4)};
    return rp_boxes_overlap(middle, rp_character_box(kinds, by));
}

void take_gem(const rp_stage *stage, rp_entity *self, rp_character *by) {
    cavern *world = stage->state;
    if (self->stamp) return;
    self->stamp = world->now;
    ((hero *)by)->gems++;
    if (++world->gems != world->gems_needed) return;
    world->exit_opened_at = world->now;
    mark(world, NULL, MARK_EXIT_OPEN);
}

/// A new lantern is everyone's checkpoint. One that is lit already is only its visitor's.
void light_lantern(const rp_stage *stage, rp_entity *self, rp_character *by) {
    cavern *world = stage->state;
    ((hero *)by)->checkpoint = self->object;
    if (self->stamp) return;
    self->stamp = world->now;
    world->checkpoint = self->object;
    for (int seat = 0; seat < world->seat_count; seat++) {
        world->heroes[seat].checkpoint = self->object;
    }
    mark(world, by, MARK_LANTERN);
}

static unsigned gate_flag(const rp_level *level, const rp_object *gate) {
    return gate ? (unsigned)rp_property_integer(level, &gate->tags, "terrain", 0) & GATES : 0;
}

void place_gate(const rp_stage *stage, rp_entity *self) {
    cavern *world = stage->state;
    world->shut_gates |= gate_flag(stage->level, rp_entity_object(stage->level, self));
}

void open_gates(cavern *world, unsigned flags) {
    const rp_level *level = level_of(world);
    for (rp_entity *each = world->fixtures; each < world->fixtures + world->fixture_count; each++) {
        if (each->kind != GATE) continue;
        if (gate_flag(level, rp_entity_object(level, each)) & flags & world->shut_gates) {
            each->stamp = world->now;
        }
    }
    world->shut_gates &= ~flags;
}

void strike_lever(const rp_stage *stage, rp_entity *self, rp_character *by) {
    cavern *world = stage->state;
    const rp_level *level = stage->level;
    if (self->stamp || !is_swinging(world, (hero *)by)) return;
    self->stamp = world->now;
    int32_t gate = rp_property_integer(level, &rp_entity_object(level, self)->tags, "opens", 0);
    open_gates(world, gate_flag(level, rp_find_object(level, (uint32_t)gate)));
    if (levels[world->level].on_lever) levels[world->level].on_lever(world);
    mark(world, by, MARK_LEVER);
}

void enter_exit(const rp_stage *stage, rp_entity *self, rp_character *by) {
    cavern *world = stage->state;
    if (!world->exit_opened_at || !is_inside(stage, self, by)) return;
    rp_machine_enter(&by->machine, ESCAPED);
    if (!world->escaped_at) world->escaped_at = world->now;
    mark(world, by, MARK_ESCAPE);
}

/// The bounce itself comes from the terrain that a spring marks.
void press_spring(const rp_stage *stage, rp_entity *self, rp_character *by) {
    if (by->hits & RP_HIT_FLOOR && rp_terrain_at(&stage->terrain, by->x, by->y - 1) & SPRINGY) {
        self->stamp = ((cavern *)stage->state)->now;
    }
}

void place_vent(const rp_stage *stage, rp_entity *self) {
    const rp_tags *tags = &rp_entity_object(stage->level, self)->tags;
    self->stamp = 0U - (uint32_t)rp_property_integer(stage->level, tags, "phase", 0);
}

void update_vent(const rp_stage *stage, rp_entity *self) {
    const cavern *world = stage->state;
    if (world->now - self->stamp >= world->vent_period) self->stamp = world->now;
}

void scorch(const rp_stage *stage, rp_entity *self, rp_character *by) {
    const cavern *world = stage->state;
    uint32_t age = world->now - self->stamp;
    if (age >= VENT_WARNING && age < VENT_BURNT_OUT && is_inside(stage, self, by)) {
        hurt(world, (hero *)by);
    }
}
