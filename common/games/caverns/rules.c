// A match from start to end.
#include "caverns.h"

#include <string.h>

enum { VENT_PERIOD = 160, CHARACTER_COUNT = 4 };
/// After the first escape, the match lasts from the one to the other while the rest catch up.
enum { SHORTEST_FINALE = 2 * TICK_RATE, LONGEST_FINALE = 5 * TICK_RATE };
/// How long those who are out of lives wait for a player who is away.
enum { LONGEST_WAIT = 30 * TICK_RATE };
enum { GEM_POINTS = 100, VICTORY_POINTS = 50, ESCAPE_POINTS = 500 };

static const rp_fixed widest_fixture = RP_FIXED(2 * TILE);
static const rp_dead_zone dead_zone = {RP_FIXED(20), RP_FIXED(18)};

rp_stage stage_of(const cavern *world) {
    const rp_level *level = level_of(world);
    rp_stage stage = {(cavern *)world, level, rp_level_terrain(level), kinds, KIND_COUNT};
    stage.terrain.walls = world->shut_gates;
    return stage;
}

void mark(cavern *world, const rp_character *by, int kind) {
    rp_add_mark(&world->marks, world->now, by ? (int)((const hero *)by - world->heroes) : -1, kind);
}

/// Leads a runner by enough to make up for the dead zone and the camera's lag.
static rp_camera camera_on(const rp_character *body) {
    rp_fixed ahead = body->facing * RP_FIXED(16) + body->vx * 20;
    return (rp_camera){body->x + ahead, body->y - RP_FIXED(28)};
}

static uint16_t find_start(const rp_level *level) {
    for (uint32_t i = 0; i < level->objects.count; i++) {
        const char *class_name = rp_level_text(level, rp_level_object(level, i)->tags.class_name);
        if (strcmp(class_name, "start") == 0) return (uint16_t)i;
    }
    return 0;
}

static void bring_in(const rp_stage *stage, hero *self) {
    self->checkpoint = ((const cavern *)stage->state)->checkpoint;
    appear_at_checkpoint(stage, self);
    self->camera = camera_on(&self->body);
}

/// A player who is away stays just where they were, out of harm's way.
static void take_attendance(const rp_stage *stage, int seat, const rp_input *input) {
    hero *self = &((cavern *)stage->state)->heroes[seat];
    bool arrives = input->present && !self->present;
    self->present = input->present;
    if (!arrives) return;
    int chosen = input->options[OPTION_CHARACTER];
    self->character = (uint8_t)((chosen ? chosen - 1 : seat) % CHARACTER_COUNT);
    self->shield = TICK_RATE;
    if (!self->joined) bring_in(stage, self);
    self->joined = true;
}

void begin_match(void *state, const rp_setup *setup) {
    cavern *world = state;
    world->seed = (uint32_t)setup->seed;
    world->level = (uint8_t)setup->mode;
    world->seat_count = (uint8_t)setup->seat_count;
    world->lives = (uint8_t)setup->options[OPTION_LIVES];
    world->vent_period = VENT_PERIOD;
    rp_stage stage = stage_of(world);
    world->gems_needed = (uint8_t)rp_property_integer(stage.level, &stage.level->tags, "gems", 1);
    world->checkpoint = find_start(stage.level);
    // A level with too many of either has none, which its author cannot miss.
    int fixtures = rp_place_entities(&stage, RP_ENTITIES(world->fixtures, MAX_FIXTURES), false);
    int enemies = rp_place_entities(&stage, RP_ENTITIES(world->enemies, MAX_ENEMIES), true);
    world->fixture_count = (uint8_t)rp_max(fixtures, 0);
    world->enemy_count = (uint8_t)rp_max(enemies, 0);
    for (int seat = 0; seat < world->seat_count; seat++) {
        hero *self = &world->heroes[seat];
        self->body.entity = (rp_entity){HERO, world->checkpoint};
        bring_in(&stage, self);
        take_attendance(&stage, seat, &setup->seats[seat]);
        // Side by side, in the room that each level leaves around its start.
        self->body.x += RP_FIXED(14) * ((seat + 1) / 2) * (seat % 2 ? -1 : 1);
    }
}

static void meet_enemies(const rp_stage *stage, hero *self) {
    cavern *world = stage->state;
    for (rp_character *enemy = world->enemies; enemy < world->enemies + world->enemy_count;
         enemy++) {
        if (rp_abs(enemy->x - self->body.x) > RP_FIXED(2 * TILE) || enemy->entity.stamp) continue;
        rp_aabb box = rp_character_box(kinds, enemy);
        if (is_swinging(world, self) && rp_boxes_overlap(box, swing_box(self))) {
            defeat(world, enemy, self);
        } else if (in_play(self) && rp_boxes_overlap(box, rp_character_box(kinds, &self->body))) {
            kinds[enemy->entity.kind].touch(stage, &enemy->entity, &self->body);
        }
    }
}

/// A hero who is out watches one who is not.
static const hero *subject_of(const cavern *world, const hero *self) {
    for (int seat = 0; self->body.machine.state == OUT && seat < world->seat_count; seat++) {
        if (world->heroes[seat].present && world->heroes[seat].body.machine.state != OUT) {
            return &world->heroes[seat];
        }
    }
    return self;
}

static void play_hero(const rp_stage *stage, hero *self, const rp_input *input) {
    cavern *world = stage->state;
    move_hero(stage, self, input->held, input->pressed);
    if (in_play(self)) meet_enemies(stage, self);
    if (in_play(self)) {
        rp_aabb reach =
            is_swinging(world, self) ? swing_box(self) : rp_character_box(kinds, &self->body);
        rp_touch_entities(stage, RP_ENTITIES(world->fixtures, world->fixture_count), widest_fixture,
                          reach, &self->body);
    }
    if (self->fell_at == world->now) mark(world, &self->body, MARK_FALL);
    rp_camera target = camera_on(&subject_of(world, self)->body);
    rp_camera_follow(&self->camera, target.x, target.y, dead_zone);
}

static bool goes_on(const cavern *world) {
    bool anyone_playing = false, anyone_awaited = false;
    uint32_t all_out_for = UINT32_MAX;
    for (const hero *each = world->heroes; each < world->heroes + world->seat_count; each++) {
        const rp_machine *machine = &each->body.machine;
        bool alive = each->joined && machine->state <= FALLEN;
        anyone_playing |= alive && each->present;
        anyone_awaited |= alive && !each->present;
        if (!alive && each->present) all_out_for = (uint32_t)rp_min(all_out_for, machine->age);
    }
    if (world->escaped_at) {
        return world->now - world->escaped_at < (anyone_playing ? LONGEST_FINALE : SHORTEST_FINALE);
    }
    bool nobody_here = all_out_for == UINT32_MAX;
    return anyone_playing || nobody_here ||
           all_out_for < (anyone_awaited ? LONGEST_WAIT : SHORTEST_FINALE);
}

bool play_tick(void *state, const rp_input *inputs, uint32_t tick) {
    cavern *world = state;
    world->now = tick + 1;
    rp_stage stage = stage_of(world);
    rp_update_entities(&stage, RP_ENTITIES(world->fixtures, world->fixture_count));
    for (rp_character *enemy = world->enemies; enemy < world->enemies + world->enemy_count;
         enemy++) {
        if (!enemy->entity.stamp) kinds[enemy->entity.kind].update(&stage, &enemy->entity);
    }
    for (int seat = 0; seat < world->seat_count; seat++) {
        take_attendance(&stage, seat, &inputs[seat]);
        if (inputs[seat].present) play_hero(&stage, &world->heroes[seat], &inputs[seat]);
    }
    return goes_on(world);
}

void report_match(const void *state, rp_report *report) {
    const cavern *world = state;
    for (int seat = 0; seat < world->seat_count; seat++) {
        const hero *self = &world->heroes[seat];
        report->seats[seat].score = self->gems * GEM_POINTS + self->victories * VICTORY_POINTS +
                                    (self->body.machine.state == ESCAPED) * ESCAPE_POINTS;
        if (self->body.machine.state == OUT) report->outcomes[seat] = RP_LOST;
        if (world->escaped_at) report->outcomes[seat] = RP_WON; // One escape is the whole team's.
        report->columns[COLUMN_FALLS] += self->falls;
    }
    report->columns[COLUMN_TIME] = (int32_t)(world->escaped_at ? world->escaped_at : world->now);
    report->columns[COLUMN_GEMS] = world->gems;
    report->marks = world->marks;
}
