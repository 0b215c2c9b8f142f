// What lies behind the platforms: the sky, the land and the tower's far wall.
#include "assets.h"
#include "draw_parts.h"

#include <math.h>

enum { SKY_BANDS = 20, FLOORS_A_SKY = 60, STARS = 36, CLOUDS = 5, WALL_THICKNESS = 80 };
/// How many times slower than the platforms each layer slides by.
enum { WALL_DEPTH = 2, CLOUD_DEPTH = 5, HILL_DEPTH = 8, STAR_DEPTH = 40 };

typedef struct sky {
    rp_color top, horizon;
    float darkness;
} sky;

static rp_color mix(rp_color from, rp_color to, float share) {
    rp_color mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const float a = from >> shift & 0xff, b = to >> shift & 0xff;
        mixed |= (rp_color)(a + (b - a) * share) << shift;
    }
    return mixed;
}

/// A climb begins at sunset, and goes through the night into the day.
static sky sky_at(rp_fixed height) {
    static const sky skies[] = {
        {0x3b2a63ff, 0xff9a5cff, 0.2F}, {0x1c1a48ff, 0xa8487cff, 0.7F}, {0x0a0c26ff, 0x26306eff, 1},
        {0x081426ff, 0x1c6e6cff, 1},    {0x33407eff, 0xf7a8a0ff, 0.3F}, {0x3272c4ff, 0xa8d8f0ff, 0},
    };
    const float stage = fmaxf(rp_fixed_to_float(height), 0) / (FLOORS_A_SKY * FLOOR_HEIGHT);
    const sky from = skies[(int)stage % RP_COUNT(skies)];
    const sky to = skies[((int)stage + 1) % RP_COUNT(skies)];
    const float share = stage - floorf(stage);
    return (sky){mix(from.top, to.top, share), mix(from.horizon, to.horizon, share),
                 from.darkness + (to.darkness - from.darkness) * share};
}

/// A place in `area` for the `index`th of many things, spread evenly, after `drift`.
static rp_vec2 scatter(rp_rect area, int index, rp_vec2 drift) {
    return (rp_vec2){area.x + fmodf(index * 0.754F * area.width + drift.x, area.width),
                     area.y + fmodf(index * 0.57F * area.height + drift.y, area.height)};
}

static void draw_sky(const pane *on) {
    const rp_rect all = on->bounds;
    const sky now = sky_at(on->scroll);
    const float risen = rp_fixed_to_float(on->scroll) + VIEW_HEIGHT;
    for (int band = 0; band < SKY_BANDS; band++) {
        const float down = (float)band / SKY_BANDS;
        if (all.y + down * all.height > pane_y(on, 0)) break; // The ground covers the rest.
        rp_draw_rect(on->scene, all.x, all.y + down * all.height, all.width,
                     all.height / SKY_BANDS + 1, mix(now.top, now.horizon, down));
    }
    for (int i = 0; i < STARS; i++) {
        const rp_vec2 at = scatter(all, i, (rp_vec2){i * i * 7, risen / STAR_DEPTH + i * i * 3});
        const float twinkle = 0.7F + 0.3F * sinf((float)(on->view->tick + i * 37) / 20);
        rp_draw_rect(on->scene, at.x, at.y, PIXEL, PIXEL, rp_fade(INK, now.darkness * twinkle));
    }
    draw_picture(on->scene, &moon_png, -290, all.y + 330);

    const float margin = PIXEL * cloud_png.width;
    const rp_rect around = {all.x - margin, all.y - margin, all.width + margin,
                            all.height + margin};
    for (int i = 0; i < CLOUDS; i++) {
        const rp_vec2 at =
            scatter(around, i, (rp_vec2){on->view->tick * 0.15F, risen / CLOUD_DEPTH});
        draw_picture(on->scene, &cloud_png, at.x, at.y)->color =
            rp_fade(0xffffffff, 0.5F - 0.35F * now.darkness);
    }
}

/// Only beside the tower, which would hide nearly all of the rest.
static void draw_hills(const pane *on) {
    const float width = -on->bounds.x - WALL_THICKNESS, foot = pane_y(on, 0) / HILL_DEPTH - 150;
    const float top = foot - PIXEL * hills_png.height;
    const float lefts[] = {on->bounds.x, TOWER_WIDTH + WALL_THICKNESS};
    for (int side = 0; side < RP_COUNT(lefts) && width > 0; side++) {
        rp_begin_clip(on->scene, lefts[side], top, width, pane_y(on, 0) + PIXEL - top);
        rp_begin_group(on->scene, -lefts[side], -top);
        draw_across(on, &hills_png, top);
        rp_draw_rect(on->scene, lefts[side], foot - 1, width, VIEW_HEIGHT, 0x221a38ff);
        rp_end_group(on->scene);
        rp_end_group(on->scene);
    }
}

static void draw_far_wall(const pane *on) {
    static const rp_vec2 torches[] = {{500, 232}, {300, 732}, {700, 732}};
    const int32_t pitch = PIXEL * (int32_t)wall_png.height;
    const float bottom = slide(on->scroll / WALL_DEPTH - RP_FIXED(120), pitch);
    for (int row = 0; bottom - row * pitch > on->bounds.y - pitch; row++) {
        const float top = bottom - row * pitch;
        draw_picture(on->scene, &wall_png, 0, top);
        for (int i = 0; i < RP_COUNT(torches); i++) {
            const int flame = (int)(on->view->tick / 7 + i) % TORCH_FRAMES;
            draw_sprite(on->scene, TORCH_SPRITE + flame, torches[i].x, top + torches[i].y, PIXEL);
        }
    }
}

void draw_backdrop(const pane *on) {
    draw_sky(on);
    draw_hills(on);
    draw_far_wall(on);
}
