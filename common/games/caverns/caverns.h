// Caverns: gather gems together and reach the exit. This is its state, and what its rules share.
#pragma once

#include "kit/entity.h"

#include <reprise/reprise.h>

#include <stdlib.h>

enum { TILE = 16, TICK_RATE = 60, MAX_HEROES = 4, MAX_ENEMIES = 12, MAX_FIXTURES = 64 };

// The indices of the descriptor's lists.
enum { LEFT, RIGHT, UP, DOWN, JUMP, ACTION };
enum { OPTION_LIVES };
enum { OPTION_CHARACTER };
enum { COLUMN_TIME, COLUMN_GEMS, COLUMN_FALLS };
enum { MARK_LANTERN, MARK_LEVER, MARK_FALL, MARK_EXIT_OPEN, MARK_ESCAPE };

/// The game's own flags of terrain. Crawlers keep away from a refuge, which is any checkpoint, and
/// each of a level's gates has one of the last two.
enum { HARMFUL = 4, CLIMBABLE = 8, SPRINGY = 16, REFUGE = 32, GATES = 64 | 128 };

enum { GEM, LANTERN, LEVER, GATE, EXIT, SPRING, VENT, SIGN, BEETLE, URCHIN, BAT, HERO, KIND_COUNT };

/// A hero's states. In those before FALLEN it is in play.
enum { WALKING, AIRBORNE, CLIMBING, FALLEN, OUT, ESCAPED };
/// An enemy's. Crawlers have only the first.
enum { LURKING, SWOOPING, RETURNING };

// In ticks.
enum {
    FALLEN_TICKS = 60,
    SWING_TICKS = 12,
    VENT_WARNING = 28, ///< A vent sparks, then burns, then rests until its period is up.
    VENT_BURNT_OUT = 64,
};

#define HERO_WIDTH RP_FIXED(10)
#define HERO_HEIGHT RP_FIXED(14)
#define RUN_SPEED RP_FIXED(2)
#define RUN_GRIP RP_FIXED(0.25) ///< Gained or lost on each tick.

RP_STATE_BEGIN
// A field that ends in _at is the value that `now` had, or 0 for never.

typedef struct hero {
    rp_character body; ///< Its stamp is when it last appeared.
    rp_camera camera;
    uint32_t jumped_at, landed_at, swung_at, fell_at;
    uint16_t checkpoint; ///< The object at which it returns.
    uint16_t falls;
    uint8_t gems, victories;
    uint8_t held;     ///< The buttons that are down.
    uint8_t coyote;   ///< Ticks for which it can still jump, having left the ground.
    uint8_t buffered; ///< Ticks for which an early press of jump still counts.
    uint8_t shield;   ///< Ticks for which only the terrain can harm it.
    uint8_t character;
    bool lifting; ///< Rising from a jump that letting go would cut short.
    bool joined, present;
    uint16_t spare;
} hero;

typedef struct cavern {
    uint32_t now;  ///< The ticks played, counting the one under way.
    uint32_t seed; ///< Varies only the bots: a level is the same for everyone who races it.
    uint32_t exit_opened_at, escaped_at;
    uint16_t checkpoint; ///< The lantern lit last, where newcomers appear.
    uint8_t level, seat_count;
    uint8_t lives; ///< For each hero; 0 is no limit.
    uint8_t gems, gems_needed;
    uint8_t shut_gates; ///< Their flags of terrain.
    uint8_t enemy_count, fixture_count;
    uint8_t vent_period;
    uint8_t level_state; ///< For the level's own behaviour.
    uint32_t spare;
    hero heroes[MAX_HEROES];
    rp_character enemies[MAX_ENEMIES]; ///< A stamp is when it was defeated.
    rp_entity fixtures[MAX_FIXTURES];  ///< A stamp is when it was last set off.
    rp_marks marks;
} cavern;
RP_STATE_END

/// A row of the level table, whose index is that of its mode.
typedef struct level_design {
    const rp_asset *map;
    const rp_asset *rock;            ///< Swapped in for the tileset that the map was drawn with.
    void (*on_lever)(cavern *world); ///< What else a lever does there; or NULL.
} level_design;

enum { LEVEL_COUNT = 3 };
extern const rp_mode modes[LEVEL_COUNT];
extern const level_design levels[LEVEL_COUNT];
extern const rp_kind kinds[KIND_COUNT];

static inline bool in_play(const hero *self) {
    return self->present && self->body.machine.state < FALLEN;
}

static inline bool is_swinging(const cavern *world, const hero *self) {
    return self->swung_at && world->now - self->swung_at < SWING_TICKS;
}

static inline const rp_level *level_of(const cavern *world) {
    const rp_level *level = rp_level_of(levels[world->level].map);
    if (!level) abort(); // The build that made the game made its levels.
    return level;
}

// rules.c

void begin_match(void *state, const rp_setup *setup);
bool play_tick(void *state, const rp_input *inputs, uint32_t tick);
void report_match(const void *state, rp_report *report);
/// Only rules may write through it. The bot and the picture use one to read the level.
rp_stage stage_of(const cavern *world);
/// Puts a mark on the timeline. `by` is a hero, or NULL.
void mark(cavern *world, const rp_character *by, int kind);

// hero.c

extern const rp_machine_step hero_steps[];
/// Plays a tick of a hero's movement. It changes nothing else, so the bot can try out a copy.
void move_hero(const rp_stage *stage, hero *self, unsigned held, unsigned pressed);
void appear_at_checkpoint(const rp_stage *stage, hero *self);
/// Does nothing to a hero who is shielded.
void hurt(const cavern *world, hero *self);
void bounce_off_enemy(hero *self);
/// What the pick reaches in a swing.
rp_aabb swing_box(const hero *self);

// enemies.c

/// The details of a kind of crawler.
typedef struct crawler {
    rp_fixed speed;
} crawler;

extern const rp_machine_step crawler_steps[], bat_steps[];
void defeat(cavern *world, rp_character *enemy, hero *by);
void fight(const rp_stage *stage, rp_entity *self, rp_character *by);
void sting(const rp_stage *stage, rp_entity *self, rp_character *by);

// fixtures.c

void take_gem(const rp_stage *stage, rp_entity *self, rp_character *by);
void light_lantern(const rp_stage *stage, rp_entity *self, rp_character *by);
void strike_lever(const rp_stage *stage, rp_entity *self, rp_character *by);
void place_gate(const rp_stage *stage, rp_entity *self);
void open_gates(cavern *world, unsigned flags);
void enter_exit(const rp_stage *stage, rp_entity *self, rp_character *by);
void press_spring(const rp_stage *stage, rp_entity *self, rp_character *by);
void place_vent(const rp_stage *stage, rp_entity *self);
void update_vent(const rp_stage *stage, rp_entity *self);
void scorch(const rp_stage *stage, rp_entity *self, rp_character *by);

// draw.c

void draw_match(const void *state, const rp_view *view, rp_scene *scene);

// sound.c

void list_sounds(const void *state, const rp_view *view, rp_sounds *wanted);
