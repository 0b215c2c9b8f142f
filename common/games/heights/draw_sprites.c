#include "assets.h"
#include "draw_parts.h"

#include <math.h>

enum { FIGURE_PITCH = 7 };

static const rp_tileset sheet = {&sprites_png, SPRITE_SIDE, SPRITE_SIDE};

rp_element *draw_part(rp_scene *scene, const rp_asset *image, rp_rect source, float x, float y) {
    rp_element *part = rp_draw_image_part(scene, image, source, x, y);
    part->scale = (rp_vec2){PIXEL, PIXEL};
    return part;
}

rp_element *draw_picture(rp_scene *scene, const rp_asset *image, float x, float y) {
    return draw_part(scene, image, (rp_rect){0, 0, image->width, image->height}, x, y);
}

void draw_across(const pane *on, const rp_asset *image, float y) {
    const float pitch = PIXEL * image->width;
    for (int i = (int)floorf(on->bounds.x / pitch); i * pitch < on->bounds.x + on->bounds.width;
         i++)
        draw_picture(on->scene, image, i * pitch, y);
}

rp_element *draw_sprite(rp_scene *scene, int frame, float x, float y, float pixel) {
    rp_element *sprite =
        rp_draw_sprite(scene, &sheet, frame, x - SPRITE_SIDE / 2.0F, y - SPRITE_SIDE / 2.0F);
    sprite->scale = (rp_vec2){pixel, pixel};
    return sprite;
}

void draw_number(rp_scene *scene, rp_vec2 at, float pixel, rp_align align, rp_color color,
                 int32_t number) {
    char digits[16];
    const int count = snprintf(digits, sizeof digits, "%u", (unsigned)number);
    const float first = 0.5F - (float)(count * align) / 2;
    for (int i = 0; i < count; i++) {
        const float x = at.x + (first + i) * FIGURE_PITCH * pixel;
        draw_sprite(scene, DIGIT_SPRITE + digits[i] - '0', x, at.y, pixel)->color = color;
    }
}
