// What is written over the level. It is laid out in `unit`s, which grow with the viewport.
#include "draw_parts.h"

#include <math.h>

enum { TITLE_TICKS = 3 * TICK_RATE, HINT_TICKS = 7 * TICK_RATE, NEWS_TICKS = 150 };
enum { LINE_SIZE = 256 };

static const rp_color backing = 0x0c0a12c0;

static void draw_icon(rp_scene *scene, int frame, float x, float y, float side) {
    rp_draw_sprite(scene, &sprites, frame, x, y)->size = (rp_vec2){side, side};
}

/// A centred line on a dark strip, made smaller if `room` is too narrow for it.
static void draw_notice(rp_scene *scene, rp_vec2 at, float size, float room, rp_color color,
                        const char *text) {
    float ems = rp_text_ems(text) + 2;
    size = fminf(size, room / ems);
    float width = size * ems, opacity = (float)(color & 0xff) / 255;
    rp_draw_rect(scene, at.x - width / 2, at.y - 0.9F * size, width, 1.8F * size,
                 rp_fade(backing, opacity))
        ->radius = size / 2;
    rp_draw_text(scene, at.x, at.y, size, color, "%s", text)->align = RP_ALIGN_CENTER;
}

/// How visible something is that lasts `duration` from `stamp` and then fades.
static float lingering(const rp_view *view, uint32_t stamp, int duration) {
    return fminf(1, ((float)duration - ticks_since(view, stamp)) / 20);
}

/// The words on the sign that a hero is beside, or NULL.
static const char *sign_beside(const cavern *world, const hero *self) {
    const rp_level *level = level_of(world);
    for (int i = 0; i < world->fixture_count; i++) {
        const rp_object *object = rp_entity_object(level, &world->fixtures[i]);
        if (world->fixtures[i].kind != SIGN ||
            rp_abs(object->box.x + object->box.width / 2 - self->body.x) > RP_FIXED(2.5 * TILE) ||
            rp_abs(object->box.y - self->body.y) > RP_FIXED(3 * TILE)) {
            continue;
        }
        const rp_property *words = rp_find_property(level, &object->tags, "text");
        if (words) return rp_level_text(level, words->text);
    }
    return NULL;
}

/// `line` is room for words that are put together.
static const char *advice_for(const rp_view *view, int seat, char line[LINE_SIZE]) {
    const cavern *world = view->state;
    const hero *self = &world->heroes[seat];
    if (!self->joined) return "This seat is free";
    if (!self->present) return "Away";
    if (self->body.machine.state == OUT) return "Out of lives";
    bool is_new = !self->falls && world->now - self->body.entity.stamp < HINT_TICKS;
    if (!is_new || !rp_plays_here(view, seat)) return sign_beside(world, self);
    const rp_keys *keys = view->keys[seat];
    snprintf(line, LINE_SIZE, "%s %s: run    %s %s: climb    %s: jump    %s: swing the pick",
             keys->names[LEFT], keys->names[RIGHT], keys->names[UP], keys->names[DOWN],
             keys->names[JUMP], keys->names[ACTION]);
    return line;
}

void draw_pane_hud(rp_scene *scene, const rp_view *view, int seat, rp_rect pane, float unit) {
    const cavern *world = view->state;
    const hero *self = &world->heroes[seat];
    rp_begin_clip(scene, pane.x, pane.y, pane.width, pane.height);
    float x = 3 * unit, y = 3 * unit, side = 12 * unit;
    if (self->joined) {
        draw_icon(scene, SPRITE_HEROES + self->character * POSE_COUNT, x, y, side);
        draw_label(scene, (rp_vec2){x + side + 2 * unit, y + 7 * unit}, 7 * unit, RP_ALIGN_LEFT,
                   WHITE, view->names[seat]);
        for (int life = 0; life < world->lives - self->falls; life++) {
            draw_icon(scene, SPRITE_HEART, x + 7 * unit * life, y + side, side);
        }
    }
    char line[LINE_SIZE];
    const char *advice = advice_for(view, seat, line);
    if (advice && !world->escaped_at) {
        draw_notice(scene, (rp_vec2){pane.width / 2, pane.height - 12 * unit}, 7 * unit, pane.width,
                    WHITE, advice);
    }
    rp_end_group(scene);
}

static void draw_tally(rp_scene *scene, const rp_view *view, const char *time, float unit) {
    const cavern *world = view->state;
    float width = 92 * unit, left = view->width - width - 3 * unit, middle = 10 * unit;
    char gems[16];
    snprintf(gems, sizeof gems, world->exit_opened_at ? "%d" : "%d/%d", world->gems,
             world->gems_needed);
    rp_draw_rect(scene, left, 3 * unit, width, 14 * unit, backing)->radius = 4 * unit;
    draw_icon(scene, SPRITE_GEM, left + 2 * unit, 4 * unit, 12 * unit);
    draw_label(scene, (rp_vec2){left + 16 * unit, middle}, 8 * unit, RP_ALIGN_LEFT,
               world->exit_opened_at ? GOLD : WHITE, gems);
    draw_label(scene, (rp_vec2){left + 50 * unit, middle}, 8 * unit, RP_ALIGN_LEFT, WHITE, time);
}

/// When the last gate opened, or 0.
static uint32_t gate_opened_at(const cavern *world) {
    uint32_t latest = 0;
    for (const rp_entity *each = world->fixtures; each < world->fixtures + world->fixture_count;
         each++) {
        if (each->kind == GATE && each->stamp > latest) latest = each->stamp;
    }
    return latest;
}

void draw_match_hud(rp_scene *scene, const rp_view *view, float unit) {
    const cavern *world = view->state;
    uint32_t ticks = world->escaped_at ? world->escaped_at : world->now;
    char time[24], line[64];
    snprintf(time, sizeof time, "%u:%02u.%02u", ticks / TICK_RATE / 60, ticks / TICK_RATE % 60,
             ticks % TICK_RATE * 100 / TICK_RATE);
    draw_tally(scene, view, time, unit);

    uint32_t gate = gate_opened_at(world);
    float opacity = 1;
    if (world->escaped_at) {
        snprintf(line, sizeof line, "Escaped in %s", time);
    } else if (world->exit_opened_at > gate) {
        snprintf(line, sizeof line, "The exit is open");
        opacity = lingering(view, world->exit_opened_at, NEWS_TICKS);
    } else if (gate) {
        snprintf(line, sizeof line, "A gate opens");
        opacity = lingering(view, gate, NEWS_TICKS);
    } else {
        snprintf(line, sizeof line, "%s: find %d gems and the exit", modes[world->level].title,
                 world->gems_needed);
        opacity = lingering(view, 0, TITLE_TICKS);
    }
    if (opacity <= 0) return;
    draw_notice(scene, (rp_vec2){view->width / 2, 40 * unit}, (world->escaped_at ? 16 : 10) * unit,
                view->width, rp_fade(GOLD, opacity), line);
}
