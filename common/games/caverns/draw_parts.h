// What the parts of the picture share.
#pragma once

#include "caverns.h"
#include "kit/labels.h"

/// The frames of the sprite sheet. Those that animate are followed by their other frames.
enum {
    SPRITE_GEM = 0,
    SPRITE_LANTERN_LIT = 5,
    SPRITE_LEVER_PULLED = 8,
    SPRITE_SPRING_PRESSED = 11,
    SPRITE_GATE,
    SPRITE_VENT,
    SPRITE_PICK,
    SPRITE_HEART,
    SPRITE_BAT_FLYING = 21,
    SPRITE_FLAME = 23,
    SPRITE_FLAME_TIP = 25,
    SPRITE_HEROES = 32,
    SPRITE_EXIT = 64, ///< Two frames a side, and then the open one.
};

/// Each character's frames.
enum { POSE_STANDING, POSE_CROUCHING, POSE_RUNNING, POSE_LEAPING = 6, POSE_CLIMBING, POSE_COUNT };

#define WHITE 0xffffffffU
#define GOLD 0xffe066ffU
#define PINK 0xff8fc8ffU
#define INK 0x0c0a12ffU

extern const rp_tileset sprites;

static inline const cavern *world_of(const rp_shot *shot) {
    return shot->sight.view->state;
}

/// The ticks since a stamp, with the part of one that this frame is at.
static inline float ticks_since(const rp_view *view, uint32_t stamp) {
    float ticks = (float)(((const cavern *)view->state)->now - stamp) + view->blend - 1;
    return ticks > 0 ? ticks : 0;
}

// draw_effects.c

/// A frame that stands with its bottom middle at `feet`.
rp_element *draw_standing(const rp_shot *shot, int frame, rp_vec2 feet);
void draw_glow(const rp_shot *shot, rp_vec2 centre, float radius, rp_color color);
/// A ring of sparks that spreads to `radius` and fades, from `progress` 0 to 1.
void draw_burst(const rp_shot *shot, rp_vec2 centre, float radius, float progress, rp_color color);
/// Text with a shadow.
void draw_label(rp_scene *scene, rp_vec2 at, float size, rp_align align, rp_color color,
                const char *text);

// draw_fixtures.c

void draw_gem(const rp_shot *shot, const rp_entity *self);
void draw_lantern(const rp_shot *shot, const rp_entity *self);
void draw_lever(const rp_shot *shot, const rp_entity *self);
void draw_gate(const rp_shot *shot, const rp_entity *self);
void draw_exit(const rp_shot *shot, const rp_entity *self);
void draw_spring(const rp_shot *shot, const rp_entity *self);
void draw_vent(const rp_shot *shot, const rp_entity *self);

// draw_characters.c

void draw_enemy(const rp_shot *shot, const rp_entity *self);
void draw_hero(const rp_shot *shot, const rp_entity *entity);
/// Over each hero but the one whose pane it is.
void draw_names(const rp_shot *shot, int own_seat);

// draw_hud.c

/// What concerns one hero, over its pane.
void draw_pane_hud(rp_scene *scene, const rp_view *view, int seat, rp_rect pane, float unit);
/// What concerns everyone, over the whole viewport.
void draw_match_hud(rp_scene *scene, const rp_view *view, float unit);
