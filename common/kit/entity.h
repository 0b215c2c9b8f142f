// Entities: the items, scenery and triggers that a level places, and the characters that move.
//
// The state holds only a kind's number. Behaviour is in the game's constant table of kinds, where
// each starts from another and overrides what differs:
//
//     #define ENEMY RP_CHARACTER_KIND, .touch = hurt, .draw = draw_enemy
//     RP_KINDS_BEGIN
//     const rp_kind kinds[] = {
//         [COIN] = {RP_ENTITY_KIND, .name = "coin", .touch = collect},
//         [SNAIL] = {ENEMY, .name = "snail", .steps = crawling},
//         [GHOST] = {ENEMY, .name = "ghost", .steps = drifting, .gravity = 0},
//     };
//     RP_KINDS_END
#pragma once

#include "layers.h"
#include "machine.h"

#include <reprise/game.h>

RP_STATE_BEGIN
typedef struct rp_entity {
    uint16_t kind;
    uint16_t object; ///< The index of the object that gives it its z, its box and its settings.
    uint32_t stamp;  ///< The game's own, such as the tick on which it was taken. Starts at 0.
} rp_entity;

enum {
    RP_WEIGHTLESS = 1,
    RP_DROPS_THROUGH = 2, ///< One-way tiles do not hold it.
};

/// An entity that moves and has a state machine. To add to it, make it a struct's first member.
typedef struct rp_character {
    rp_entity entity;
    rp_machine machine;
    rp_fixed x, y;   ///< The middle of its feet.
    rp_fixed vx, vy; ///< Pixels a tick.
    int32_t facing;  ///< -1 for left, 1 for right.
    uint16_t hits;   ///< RP_HIT_, from its last move.
    uint16_t motion; ///< RP_WEIGHTLESS and RP_DROPS_THROUGH.
} rp_character;
RP_STATE_END

typedef struct rp_kind rp_kind;

/// What entities act in during one `init` or `update`. Make it on the stack.
typedef struct rp_stage {
    void *state; ///< The game's.
    const rp_level *level;
    rp_terrain terrain;
    const rp_kind *kinds;
    int kind_count;
} rp_stage;

/// What they are drawn into.
typedef struct rp_shot {
    rp_sight sight;
    rp_scenery scenery;
    const rp_kind *kinds;
} rp_shot;

/// Any function may be NULL.
struct rp_kind {
    const char *name; ///< The class of the objects that place it, or NULL if none do.
    void (*place)(const rp_stage *stage, rp_entity *self);
    void (*update)(const rp_stage *stage, rp_entity *self);
    void (*touch)(const rp_stage *stage, rp_entity *self, rp_character *by);
    void (*draw)(const rp_shot *shot, const rp_entity *self);
    const void *details; ///< The game's own.

    // For characters.
    const rp_machine_step *steps; ///< By state. The subject of each is an rp_actor.
    rp_fixed width, height;
    rp_fixed gravity, fastest_fall;
};

typedef struct rp_actor {
    const rp_stage *stage;
    rp_character *self;
} rp_actor;

/// Put these around a table of kinds, so that the compiler lets a later member override an earlier.
#define RP_KINDS_BEGIN \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Woverride-init\"")
#define RP_KINDS_END _Pragma("GCC diagnostic pop")

/// Stays where it was placed, and looks as it does in Tiled.
#define RP_ENTITY_KIND .draw = rp_draw_entity

/// Starts at its object's feet. On each tick it runs its steps, then falls and moves.
#define RP_CHARACTER_KIND                                                                     \
    RP_ENTITY_KIND, .place = rp_place_character, .update = rp_update_character,               \
                    .width = RP_FIXED(12), .height = RP_FIXED(12), .gravity = RP_FIXED(0.25), \
                    .fastest_fall = RP_FIXED(6)

void rp_draw_entity(const rp_shot *shot, const rp_entity *self);
void rp_place_character(const rp_stage *stage, rp_entity *self);
void rp_update_character(const rp_stage *stage, rp_entity *self);

static inline const rp_object *rp_entity_object(const rp_level *level, const rp_entity *entity) {
    return rp_level_object(level, entity->object);
}

static inline rp_aabb rp_character_box(const rp_kind *kinds, const rp_character *character) {
    const rp_kind *kind = &kinds[character->entity.kind];
    rp_aabb box = {character->x - kind->width / 2, character->y - kind->height, kind->width,
                   kind->height};
    return box;
}

/// An array of entities, or of structs that begin with one.
typedef struct rp_entities {
    const void *items;
    int count;
    size_t stride;
} rp_entities;

/// The first `count` of an array.
#define RP_ENTITIES(array, count) ((rp_entities){(array), (count), sizeof *(array)})

/// Fills `room`, from left to right, with an entity for each object whose class names a kind: those
/// with `steps` if `characters`, or else the rest. Returns how many it placed, or -1 if more are
/// needed than fit.
int rp_place_entities(const rp_stage *stage, rp_entities room, bool characters);

void rp_update_entities(const rp_stage *stage, rp_entities entities);

/// Calls `touch` on those whose objects overlap `box`. It looks only at the few that are near, so
/// they must be in the order that they were placed in, and none wider than `widest`.
void rp_touch_entities(const rp_stage *stage, rp_entities entities, rp_fixed widest, rp_aabb box,
                       rp_character *by);

/// Draws the layers from back to front, and after each the entities whose objects are in it.
void rp_draw_level(const rp_shot *shot, const rp_entities *lists, int list_count);
