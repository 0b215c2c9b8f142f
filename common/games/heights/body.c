#include "body.h"

#define RUN_SPEED PER_SECOND(930)
#define MAX_SIDE_SPEED PER_SECOND(1300)

enum {
    GROUND_FRICTION = 8, ///< A tick takes away this fraction of the speed.
    AIR_FRICTION = 64,
    FOOTING_TICKS = 5,
    WISH_TICKS = 7,
    CHAIN_TICKS = 3, ///< How much of a wish can also become a chain.
    FUMBLE_TICKS = 15,
};

/// Whether a body whose middle went from `from` to `to` was ever in line with the platform.
static bool in_line(platform slab, rp_fixed from, rp_fixed to) {
    return slab.kind != NO_PLATFORM && rp_max(from, to) >= RP_FIXED(slab.left - BODY_WIDTH / 2) &&
           rp_min(from, to) <= RP_FIXED(slab.right + BODY_WIDTH / 2);
}

int32_t body_rising_through(const body *self, uint64_t tower) {
    if (self->vy <= 0) return -1;
    const rp_fixed head = self->y + RP_FIXED(BODY_HEIGHT);
    const int32_t passed = (int32_t)rp_max(floor_under(self->y - self->vy), self->floor);
    for (int32_t floor = floor_under(head + RP_FIXED(BLOCK_THICKNESS)); floor > passed; floor--) {
        platform slab = tower_platform(tower, floor);
        if (head >= floor_top(floor) - RP_FIXED(platform_thickness(slab)) &&
            in_line(slab, self->x - self->vx, self->x)) {
            return floor;
        }
    }
    return -1;
}

static unsigned jump_from(body *self, uint64_t tower, int32_t floor) {
    self->vy = rp_max(self->vy, 0);
    bool fast = self->vx * self->vx + self->vy * self->vy > FAST_JUMP_NEEDS * FAST_JUMP_NEEDS ||
                tower_platform(tower, floor).kind == BOOST_BLOCK;
    self->vy = rp_min(self->vy + (fast ? FAST_JUMP_SPEED : JUMP_SPEED), MAX_RISE_SPEED);
    self->floor = floor;
    self->footing = self->wish = self->standing = 0;
    return fast ? JUMPED | JUMPED_FAST : JUMPED;
}

static unsigned try_jump(body *self, uint64_t tower) {
    if (self->footing) return jump_from(self, tower, self->floor);
    int waited = WISH_TICKS - self->wish--;
    if (self->fumble || waited >= CHAIN_TICKS) return 0;
    int32_t floor = body_rising_through(self, tower);
    if (floor >= 0) return jump_from(self, tower, floor) | CHAINED;
    if (waited == CHAIN_TICKS - 1) self->fumble = FUMBLE_TICKS;
    return 0;
}

static unsigned move_sideways(body *self, int steer) {
    const rp_fixed push = steer * RUN_SPEED / GROUND_FRICTION;
    self->vx = self->standing ? self->vx * (GROUND_FRICTION - 1) / GROUND_FRICTION + push
                              : self->vx * (AIR_FRICTION - 1) / AIR_FRICTION + push / 2;
    self->vx = rp_clamp(self->vx, -MAX_SIDE_SPEED, MAX_SIDE_SPEED);
    const rp_fixed unhindered = self->x + self->vx;
    const rp_fixed held =
        rp_clamp(unhindered, RP_FIXED(BODY_WIDTH) / 2, RP_FIXED(TOWER_WIDTH - BODY_WIDTH / 2));
    self->x = 2 * held - unhindered;
    if (held == unhindered) return 0;
    self->vx = -self->vx;
    return BOUNCED;
}

/// Tries every floor that the feet cross on the way down, so no speed skips one.
static unsigned rise_or_fall(body *self, uint64_t tower, rp_fixed from_x) {
    const rp_fixed from_y = self->y;
    const bool stood = self->standing;
    self->y += self->vy - GRAVITY / 2;
    self->vy -= GRAVITY;
    self->standing = false;
    for (int32_t floor = floor_under(from_y); floor >= 0 && floor_top(floor) >= self->y; floor--) {
        if (!in_line(tower_platform(tower, floor), from_x, self->x)) continue;
        self->y = floor_top(floor);
        self->vy = 0;
        self->floor = floor;
        self->standing = true;
        self->footing = FOOTING_TICKS;
        self->fumble = 0;
        return stood ? 0 : LANDED;
    }
    return 0;
}

unsigned body_move(body *self, uint64_t tower, int steer, bool jump) {
    const rp_fixed from_x = self->x;
    if (jump) self->wish = WISH_TICKS;
    unsigned events = self->wish ? try_jump(self, tower) : 0;
    if (self->footing) self->footing--;
    if (self->fumble) self->fumble--;
    events |= move_sideways(self, steer);
    return events | rise_or_fall(self, tower, from_x);
}
