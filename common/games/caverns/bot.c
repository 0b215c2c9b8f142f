#include "bot.h"

enum { LONGEST_STALL = 4 * TICK_RATE, LONGEST_FLIGHT = 90 };

#define BUTTON(name) (1U << (name))

typedef struct pilot {
    rp_stage stage;
    const cavern *world;
    const hero *self;
    bot_memory *memory;
} pilot;

static rp_fixed middle_of(int column) {
    return RP_FIXED(column * TILE) + RP_FIXED(TILE) / 2;
}

static rp_fixed floor_of(int row) {
    return RP_FIXED((row + 1) * TILE);
}

static bool is_grounded(const rp_character *body) {
    return body->hits & RP_HIT_FLOOR;
}

/// The cell that a hero is in. On a brink, that is the one with the floor.
static waypoint place_of(const rp_stage *stage, const rp_character *body) {
    const unsigned floors = RP_TERRAIN_SOLID | RP_TERRAIN_ONE_WAY | stage->terrain.walls;
    rp_fixed x = body->x;
    if (is_grounded(body) && !(rp_terrain_at(&stage->terrain, x, body->y) & floors)) {
        bool on_left = rp_terrain_at(&stage->terrain, x - HERO_WIDTH / 2, body->y) & floors;
        x += on_left ? -HERO_WIDTH / 2 : HERO_WIDTH / 2 - 1;
    }
    return (waypoint){(uint8_t)rp_cell_at(x, TILE), (uint8_t)rp_cell_at(body->y - 1, TILE)};
}

/// The button that brings a hero to rest at `x`.
static unsigned steer_to(const rp_character *body, rp_fixed x) {
    rp_fixed left_over = x - body->x - body->vx * rp_abs(body->vx) / (2 * RUN_GRIP);
    return left_over > RP_FIXED(2) ? BUTTON(RIGHT) : left_over < -RP_FIXED(2) ? BUTTON(LEFT) : 0;
}

static unsigned fly(const leap *flight, const rp_character *body) {
    bool rising = body->vy < 0 || is_grounded(body);
    bool turned = body->y <= flight->turn_y || !rising;
    return steer_to(body, turned ? flight->to_x : flight->from_x) |
           (rising && body->y > flight->release_y ? BUTTON(JUMP) : 0);
}

/// Whether a copy of the hero lands within `margin` of the middle of `target`.
static bool rehearse(const pilot *bot, const leap *flight, waypoint target, rp_fixed margin) {
    hero copy = *bot->self;
    for (int tick = 0; tick < LONGEST_FLIGHT && in_play(&copy); tick++) {
        move_hero(&bot->stage, &copy, fly(flight, &copy.body), tick ? 0 : BUTTON(JUMP));
        if (is_grounded(&copy.body)) break;
    }
    return in_play(&copy) && copy.body.y == floor_of(target.row) &&
           rp_abs(copy.body.x - flight->to_x) <= margin;
}

static bool plan_leap(const pilot *bot, waypoint from, waypoint to, rp_fixed margin) {
    static const int holds[] = {14, 30, 1000}; // Pixels of rise.
    const rp_fixed start = bot->self->body.y, clear = floor_of(to.row);
    const rp_fixed turns[] = {start, (start + clear) / 2, clear};
    for (int turn = 0; turn < (to.row < from.row ? RP_COUNT(turns) : 1); turn++) {
        for (int hold = 0; hold < RP_COUNT(holds); hold++) {
            leap flight = {middle_of(from.column), middle_of(to.column),
                           start - RP_FIXED(holds[hold]), turns[turn]};
            if (!rehearse(bot, &flight, to, margin)) continue;
            bot->memory->flight = flight;
            return true;
        }
    }
    return false;
}

/// Leaps as soon as that would work, and otherwise walks to the middle of the cell and tries there.
static unsigned take_leap(const pilot *bot, waypoint from, waypoint to) {
    bot_memory *memory = bot->memory;
    const rp_character *body = &bot->self->body;
    unsigned approach = steer_to(body, middle_of(from.column));
    bool settled = !approach && body->vx == 0;
    if (memory->held & BUTTON(JUMP) || !is_grounded(body)) return approach;
    memory->leaping = plan_leap(bot, from, to, settled ? RP_FIXED(12) : RP_FIXED(3));
    if (memory->leaping) return fly(&memory->flight, body);
    if (settled) {
        memory->bans[memory->ban_count++ % MAX_BANS] = (ban){from, to};
        memory->way.length = 0;
    }
    return approach;
}

/// A button that has to be pressed afresh.
static unsigned tap(const pilot *bot, int button) {
    return BUTTON(button) & ~bot->memory->held;
}

static unsigned reach_goal(const pilot *bot, const rp_entity *goal) {
    const rp_character *body = &bot->self->body;
    rp_aabb box = rp_entity_object(bot->stage.level, goal)->box;
    rp_fixed x = box.x + box.width / 2;
    if (goal->kind == LEVER) return steer_to(body, x) | tap(bot, ACTION);
    if (body->y - HERO_HEIGHT > box.y + box.height && is_grounded(body) && tap(bot, JUMP)) {
        bot->memory->flight = (leap){x, x, box.y + box.height + HERO_HEIGHT, body->y};
        bot->memory->leaping = true;
        return fly(&bot->memory->flight, body);
    }
    return steer_to(body, x);
}

static unsigned follow_route(const pilot *bot) {
    const route *way = &bot->memory->way;
    const rp_character *body = &bot->self->body;
    int reached = bot->memory->reached;
    if (reached + 1 >= way->length) {
        return way->length && way->goal >= 0 ? reach_goal(bot, &bot->world->fixtures[way->goal])
                                             : 0;
    }
    waypoint from = way->points[reached], to = way->points[reached + 1];
    unsigned toward = steer_to(body, middle_of(to.column));
    switch (to.move) {
    case LEAP: return take_leap(bot, from, to);
    case CLIMB: return toward | BUTTON(to.row < from.row ? UP : DOWN);
    case SINK: return toward || !is_grounded(body) ? toward : BUTTON(DOWN) | tap(bot, JUMP);
    default: return toward;
    }
}

static rp_fixed distance(const rp_character *body, rp_aabb box) {
    return rp_abs(body->x - box.x) + 2 * rp_abs(body->y - box.y);
}

/// Leaves a fixture to whoever is nearest, so that a team spreads out; and passes up the odd gem,
/// so that no two matches are alike.
static bool is_for_me(const pilot *bot, int index) {
    const cavern *world = bot->world;
    rp_aabb box = rp_entity_object(bot->stage.level, &world->fixtures[index])->box;
    for (const hero *other = world->heroes; other < world->heroes + world->seat_count; other++) {
        if (in_play(other) && distance(&other->body, box) < distance(&bot->self->body, box)) {
            return false;
        }
    }
    rp_random whim = {(uint64_t)world->seed << 8 | (unsigned)index};
    return world->fixtures[index].kind != GEM || rp_random_below(&whim, 8) > 0;
}

static uint32_t progress_of(const cavern *world) {
    return (uint32_t)world->gems << 8 | world->shut_gates;
}

static void plan(const pilot *bot, waypoint here) {
    const cavern *world = bot->world;
    bot_memory *memory = bot->memory;
    uint64_t exits = 0, mine = 0, all = 0;
    for (int i = 0; i < world->fixture_count; i++) {
        const rp_entity *each = &world->fixtures[i];
        uint64_t bit = UINT64_C(1) << i;
        if (each->kind == EXIT && world->exit_opened_at) exits |= bit;
        if (each->stamp || (each->kind != LEVER && (each->kind != GEM || world->exit_opened_at))) {
            continue;
        }
        all |= bit;
        if (is_for_me(bot, i)) mine |= bit;
    }
    memory->reached = memory->stalled = 0;
    memory->progress = progress_of(world);
    const uint64_t wishes[] = {exits, mine, all & ~mine};
    for (int i = 0; i < RP_COUNT(wishes); i++) {
        if (find_route(&bot->stage, here, wishes[i], memory->bans, &memory->way)) return;
    }
    *memory = (bot_memory){.pause = TICK_RATE / 2, .random = memory->random};
}

/// Notes how far along its route the hero is, and finds another if that one will not do.
static void take_bearings(const pilot *bot) {
    bot_memory *memory = bot->memory;
    const route *way = &memory->way;
    waypoint here = place_of(&bot->stage, &bot->self->body);
    int at = way->length - 1;
    while (at >= 0 && !same_place(way->points[at], here)) at--;
    if (at > memory->reached) memory->stalled = 0;
    memory->reached = at;
    bool stale =
        at < 0 || memory->progress != progress_of(bot->world) ||
        (way->goal < 0 ? at == way->length - 1 : bot->world->fixtures[way->goal].stamp > 0);
    if (stale) plan(bot, here);
}

/// Whether running `direction` for a moment would meet a flame.
static bool vent_bars(const pilot *bot, int direction) {
    const cavern *world = bot->world;
    const rp_character *body = &bot->self->body;
    // By seat, so that those who wait form a queue and not a heap.
    rp_fixed berth = RP_FIXED(24 + 9 * (bot->self - world->heroes));
    for (const rp_entity *each = world->fixtures; each < world->fixtures + world->fixture_count;
         each++) {
        if (each->kind != VENT) continue;
        rp_aabb box = rp_entity_object(bot->stage.level, each)->box;
        rp_fixed ahead = (box.x + box.width / 2 - body->x) * direction;
        uint32_t age = world->now - each->stamp;
        if (body->y == box.y + box.height && ahead > RP_FIXED(9) && ahead < berth &&
            age < VENT_BURNT_OUT) {
            return true;
        }
    }
    return false;
}

static unsigned mind_dangers(const pilot *bot, unsigned buttons) {
    const unsigned sideways = BUTTON(LEFT) | BUTTON(RIGHT);
    const cavern *world = bot->world;
    const rp_character *body = &bot->self->body;
    bool afoot = is_grounded(body) && !bot->memory->leaping;
    if (afoot && buttons & sideways && vent_bars(bot, buttons & BUTTON(RIGHT) ? 1 : -1))
        buttons = 0;
    for (const rp_character *enemy = world->enemies; enemy < world->enemies + world->enemy_count;
         enemy++) {
        // Where it will be, from the hero, by the middle of a swing.
        rp_fixed across = enemy->x - body->x + 4 * (enemy->vx - body->vx);
        rp_fixed down = enemy->y - body->y + 4 * (enemy->vy - body->vy);
        if (enemy->entity.stamp || rp_abs(across) > RP_FIXED(26) || down < -RP_FIXED(26) ||
            down > RP_FIXED(12)) {
            continue;
        }
        bool behind = (enemy->x - body->x) * body->facing < -RP_FIXED(6);
        if (!behind) return buttons | tap(bot, ACTION);
        if (afoot) return BUTTON(body->facing > 0 ? LEFT : RIGHT) | tap(bot, ACTION);
    }
    return buttons;
}

static unsigned decide(const pilot *bot) {
    bot_memory *memory = bot->memory;
    const rp_character *body = &bot->self->body;
    if (!in_play(bot->self) || ++memory->stalled > LONGEST_STALL) {
        // A pause of a new length keeps it from meeting the same end again.
        *memory = (bot_memory){.random = memory->random};
        memory->pause = rp_random_below(&memory->random, TICK_RATE / 2);
        return 0;
    }
    if (is_grounded(body) || body->machine.state == CLIMBING) {
        memory->leaping = false;
        if (memory->pause == 0) take_bearings(bot);
    }
    if (memory->pause) {
        memory->pause--;
        return mind_dangers(bot, 0);
    }
    return mind_dangers(bot, memory->leaping ? fly(&memory->flight, body) : follow_route(bot));
}

void play_bot(const void *state, int seat, void *memory, rp_input *input) {
    const cavern *world = state;
    const pilot bot = {stage_of(world), world, &world->heroes[seat], memory};
    if (!bot.memory->random.state) {
        bot.memory->random.state = (uint64_t)world->seed * MAX_HEROES + (unsigned)seat;
        bot.memory->pause = rp_random_between(&bot.memory->random, 10, 40);
    }
    input->held = bot.memory->held = decide(&bot);
}
