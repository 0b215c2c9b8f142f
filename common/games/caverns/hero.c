// How a hero runs, jumps, climbs and falls. Speeds are in pixels a tick.
#include "caverns.h"

enum { COYOTE_TICKS = 6, BUFFER_TICKS = 6, SHIELD_TICKS = 90, SWING_RECOVERY = 16 };

static const rp_fixed jump_speed = RP_FIXED(5.7);   // Clears three tiles.
static const rp_fixed spring_speed = RP_FIXED(8.4); // Clears seven.
static const rp_fixed hop_speed = RP_FIXED(2);      // What is left of a jump that is let go.
static const rp_fixed climb_speed = RP_FIXED(1.5);

static hero *hero_in(const rp_actor *actor) {
    return (hero *)actor->self;
}

static const cavern *world_in(const rp_actor *actor) {
    return actor->stage->state;
}

static bool holds(const hero *self, int button) {
    return (self->held >> button) & 1U;
}

/// The terrain `rise` pixels above the middle of the hero's feet. At 0 that is the floor.
static uint8_t terrain_above(const rp_actor *actor, int rise) {
    return rp_terrain_at(&actor->stage->terrain, actor->self->x, actor->self->y - RP_FIXED(rise));
}

static void steer(hero *self) {
    int direction = holds(self, RIGHT) - holds(self, LEFT);
    self->body.vx += rp_clamp(direction * RUN_SPEED - self->body.vx, -RUN_GRIP, RUN_GRIP);
    if (direction) self->body.facing = direction;
}

static int launch(hero *self, rp_fixed speed, bool lifting) {
    self->body.vy = -speed;
    self->body.motion = 0;
    self->body.hits = 0;
    self->lifting = lifting;
    self->coyote = self->buffered = 0;
    return AIRBORNE;
}

static int jump(const rp_actor *actor) {
    hero_in(actor)->jumped_at = world_in(actor)->now;
    return launch(hero_in(actor), jump_speed, true);
}

static bool reaches_for_ladder(const rp_actor *actor) {
    const hero *self = hero_in(actor);
    if (holds(self, UP) == holds(self, DOWN)) return false;
    return terrain_above(actor, holds(self, UP) ? 1 : 0) & CLIMBABLE;
}

static bool stands_on_planks_alone(const rp_actor *actor) {
    const rp_terrain *terrain = &actor->stage->terrain;
    rp_aabb soles = {actor->self->x - HERO_WIDTH / 2, actor->self->y, HERO_WIDTH, 1};
    return !(rp_terrain_under(terrain, soles) & (RP_TERRAIN_SOLID | terrain->walls));
}

static int walk(void *subject) {
    const rp_actor *actor = subject;
    hero *self = hero_in(actor);
    if (!(self->body.hits & RP_HIT_FLOOR)) return AIRBORNE;
    self->coyote = COYOTE_TICKS;
    if (terrain_above(actor, 1) & SPRINGY) return launch(self, spring_speed, false);
    if (self->buffered && holds(self, DOWN) && stands_on_planks_alone(actor)) {
        self->body.y += 1; // The least step past the edge of a plank, which then holds no more.
        return launch(self, 0, false);
    }
    if (self->buffered) return jump(actor);
    if (reaches_for_ladder(actor)) return CLIMBING;
    steer(self);
    return RP_REST;
}

static int fly(void *subject) {
    const rp_actor *actor = subject;
    hero *self = hero_in(actor);
    if (self->body.hits & RP_HIT_FLOOR) {
        if (self->body.machine.age > 8) self->landed_at = world_in(actor)->now;
        return WALKING;
    }
    if (self->coyote && self->buffered) return jump(actor);
    if (self->coyote) self->coyote--;
    if (self->body.vy >= -hop_speed && reaches_for_ladder(actor)) return CLIMBING;
    if (self->lifting && !holds(self, JUMP)) self->body.vy = rp_max(self->body.vy, -hop_speed);
    steer(self);
    return RP_REST;
}

static int climb(void *subject) {
    const rp_actor *actor = subject;
    hero *self = hero_in(actor);
    rp_character *body = &self->body;
    int direction = holds(self, DOWN) - holds(self, UP);
    if (self->buffered) return jump(actor);
    // The tick on which it takes hold is spent there, so that these cannot pass it back for ever.
    bool steps_off = !direction && holds(self, LEFT) != holds(self, RIGHT);
    bool on_rungs = terrain_above(actor, direction > 0 ? 0 : 1) & CLIMBABLE;
    if (body->machine.age && (steps_off || !on_rungs)) return launch(self, 0, false);
    rp_fixed middle = RP_FIXED(rp_cell_at(body->x, TILE) * TILE) + RP_FIXED(TILE) / 2;
    body->motion = RP_WEIGHTLESS | RP_DROPS_THROUGH;
    body->vx = rp_clamp(middle - body->x, -RUN_SPEED, RUN_SPEED);
    body->vy = direction * climb_speed;
    return RP_REST;
}

static int keep_still(void *subject) {
    rp_character *body = ((rp_actor *)subject)->self;
    body->motion = RP_WEIGHTLESS;
    body->vx = body->vy = 0;
    return RP_REST;
}

static int lie_fallen(void *subject) {
    const rp_actor *actor = subject;
    hero *self = hero_in(actor);
    if (self->body.machine.age < FALLEN_TICKS) return keep_still(subject);
    if (world_in(actor)->lives && self->falls >= world_in(actor)->lives) return OUT;
    appear_at_checkpoint(actor->stage, self);
    return WALKING;
}

const rp_machine_step hero_steps[] = {
    [WALKING] = walk,      [AIRBORNE] = fly,   [CLIMBING] = climb,
    [FALLEN] = lie_fallen, [OUT] = keep_still, [ESCAPED] = keep_still,
};

void appear_at_checkpoint(const rp_stage *stage, hero *self) {
    self->body.entity.stamp = ((const cavern *)stage->state)->now;
    rp_entity own = self->body.entity;
    self->body.entity.object = self->checkpoint;
    rp_place_character(stage, &self->body.entity);
    self->body.entity = own;
    self->body.motion = 0;
    self->body.hits = RP_HIT_FLOOR;
    self->shield = SHIELD_TICKS;
}

static void fall(const cavern *world, hero *self) {
    rp_machine_enter(&self->body.machine, FALLEN);
    self->fell_at = world->now;
    if (self->falls < UINT16_MAX) self->falls++;
}

void hurt(const cavern *world, hero *self) {
    if (in_play(self) && !self->shield) fall(world, self);
}

void bounce_off_enemy(hero *self) {
    rp_machine_enter(&self->body.machine,
                     launch(self, holds(self, JUMP) ? jump_speed : RP_FIXED(3.5), false));
}

rp_aabb swing_box(const hero *self) {
    const rp_fixed behind = RP_FIXED(6), ahead = RP_FIXED(22), above = RP_FIXED(26);
    return (rp_aabb){self->body.x - (self->body.facing > 0 ? behind : ahead), self->body.y - above,
                     behind + ahead, above};
}

void move_hero(const rp_stage *stage, hero *self, unsigned held, unsigned pressed) {
    const cavern *world = stage->state;
    self->held = (uint8_t)held;
    if (self->buffered) self->buffered--;
    if (self->shield) self->shield--;
    if (pressed & 1U << JUMP) self->buffered = BUFFER_TICKS;
    bool rested = !self->swung_at || world->now - self->swung_at >= SWING_RECOVERY;
    if (pressed & 1U << ACTION && rested && in_play(self)) self->swung_at = world->now;
    rp_update_character(stage, &self->body.entity);
    if (in_play(self) && terrain_above(&(rp_actor){stage, &self->body}, 5) & HARMFUL) {
        fall(world, self);
    }
}
