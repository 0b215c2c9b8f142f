// All that a level can place, by the class that it has in Tiled.
#include "draw_parts.h"

static const crawler brisk = {RP_FIXED(0.5)}, slow = {RP_FIXED(0.3)};

#define ENEMY RP_CHARACTER_KIND, .height = RP_FIXED(10), .touch = fight, .draw = draw_enemy
#define CRAWLER ENEMY, .steps = crawler_steps, .details = &brisk

RP_KINDS_BEGIN
const rp_kind kinds[KIND_COUNT] = {
    [GEM] = {RP_ENTITY_KIND, .name = "gem", .touch = take_gem, .draw = draw_gem},
    [LANTERN] = {RP_ENTITY_KIND, .name = "lantern", .touch = light_lantern, .draw = draw_lantern},
    [LEVER] = {RP_ENTITY_KIND, .name = "lever", .touch = strike_lever, .draw = draw_lever},
    [GATE] = {RP_ENTITY_KIND, .name = "gate", .place = place_gate, .draw = draw_gate},
    [EXIT] = {RP_ENTITY_KIND, .name = "exit", .touch = enter_exit, .draw = draw_exit},
    [SPRING] = {RP_ENTITY_KIND, .name = "spring", .touch = press_spring, .draw = draw_spring},
    [VENT] = {RP_ENTITY_KIND, .name = "vent", .place = place_vent, .update = update_vent,
              .touch = scorch, .draw = draw_vent},
    [SIGN] = {RP_ENTITY_KIND, .name = "sign"},

    [BEETLE] = {CRAWLER, .name = "beetle"},
    [URCHIN] = {CRAWLER, .name = "urchin", .details = &slow, .touch = sting},
    [BAT] = {ENEMY, .name = "bat", .steps = bat_steps, .gravity = 0},

    [HERO] = {RP_CHARACTER_KIND, .steps = hero_steps, .width = HERO_WIDTH, .height = HERO_HEIGHT,
              .gravity = RP_FIXED(0.28), .draw = draw_hero},
};
RP_KINDS_END
