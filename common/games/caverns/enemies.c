// Crawlers pace a ledge. Bats hang from the roof until a hero passes below.
#include "caverns.h"

enum { SWOOP_TICKS = 110, CALM_TICKS = 50 };

static const rp_fixed bat_speed = RP_FIXED(1.1), bat_agility = RP_FIXED(0.05);

static int crawl(void *subject) {
    const rp_actor *actor = subject;
    rp_character *self = actor->self;
    const rp_kind *kind = &kinds[self->entity.kind];
    rp_fixed nose = self->x + self->facing * kind->width / 2;
    bool floor_ahead = rp_terrain_at(&actor->stage->terrain, nose, self->y) &
                       (RP_TERRAIN_SOLID | RP_TERRAIN_ONE_WAY);
    rp_fixed lookout = nose + self->facing * RP_FIXED(2 * TILE);
    bool refuge_ahead = rp_terrain_at(&actor->stage->terrain, lookout, self->y - 1) & REFUGE;
    if (self->hits & (RP_HIT_LEFT | RP_HIT_RIGHT) || (self->hits & RP_HIT_FLOOR && !floor_ahead) ||
        refuge_ahead) {
        self->facing = -self->facing;
    }
    self->vx = self->facing * ((const crawler *)kind->details)->speed;
    return RP_REST;
}

/// The first hero who is near, and no more than `above` over the bat; or NULL.
static const rp_character *prey_of(const rp_actor *actor, rp_fixed range, rp_fixed above) {
    const cavern *world = actor->stage->state;
    for (const hero *each = world->heroes; each < world->heroes + world->seat_count; each++) {
        rp_fixed below = each->body.y - actor->self->y;
        if (rp_abs(each->body.x - actor->self->x) < range && below > -above &&
            below < RP_FIXED(7 * TILE) && in_play(each)) {
            return &each->body;
        }
    }
    return NULL;
}

static void flap_toward(rp_character *self, rp_fixed x, rp_fixed y) {
    rp_fixed across = rp_clamp((x - self->x) / 16, -bat_speed, bat_speed);
    rp_fixed down = rp_clamp((y - self->y) / 16, -bat_speed, bat_speed);
    self->vx += rp_clamp(across - self->vx, -bat_agility, bat_agility);
    self->vy += rp_clamp(down - self->vy, -bat_agility, bat_agility);
    self->motion = RP_DROPS_THROUGH;
    if (across) self->facing = rp_sign(across);
}

static int roost(void *subject) {
    const rp_actor *actor = subject;
    actor->self->vx = actor->self->vy = 0;
    bool wakes = actor->self->machine.age > CALM_TICKS && prey_of(actor, RP_FIXED(4 * TILE), 0);
    return wakes ? SWOOPING : RP_REST;
}

static int swoop(void *subject) {
    const rp_actor *actor = subject;
    const rp_character *prey = prey_of(actor, RP_FIXED(8 * TILE), RP_FIXED(4 * TILE));
    if (!prey || actor->self->machine.age > SWOOP_TICKS) return RETURNING;
    flap_toward(actor->self, prey->x, prey->y - RP_FIXED(2));
    return RP_REST;
}

static int fly_home(void *subject) {
    const rp_actor *actor = subject;
    rp_character *self = actor->self;
    rp_aabb home = rp_entity_object(actor->stage->level, &self->entity)->box;
    rp_fixed x = home.x + home.width / 2, y = home.y + home.height;
    if (rp_abs(x - self->x) + rp_abs(y - self->y) < RP_FIXED(1)) return LURKING;
    // One that rock keeps from its roost goes on hunting from where it is.
    if (self->machine.age > 2 * SWOOP_TICKS && prey_of(actor, RP_FIXED(4 * TILE), 0)) {
        return SWOOPING;
    }
    flap_toward(self, x, y);
    return RP_REST;
}

const rp_machine_step crawler_steps[] = {[LURKING] = crawl};
const rp_machine_step bat_steps[] = {[LURKING] = roost, [SWOOPING] = swoop, [RETURNING] = fly_home};

void defeat(cavern *world, rp_character *enemy, hero *by) {
    enemy->entity.stamp = world->now;
    enemy->facing = by->body.facing;
    by->victories++;
}

void fight(const rp_stage *stage, rp_entity *self, rp_character *by) {
    rp_character *enemy = (rp_character *)self;
    // By where its feet were, so that a hero who has just landed beside the enemy is not favoured.
    bool from_above = by->vy > 0 && by->y - by->vy <= enemy->y - kinds[self->kind].height / 2;
    if (!from_above) {
        sting(stage, self, by);
        return;
    }
    defeat(stage->state, enemy, (hero *)by);
    bounce_off_enemy((hero *)by);
}

void sting(const rp_stage *stage, rp_entity *self, rp_character *by) {
    (void)self;
    hurt(stage->state, (hero *)by);
}
