#include "core/audible.h"
#include "core/descriptor.h"
#include "exports.h"
#include "instance.h"

static rp_json *const json = &rp_web.json;

rp_keys *rp_web_keys(void) {
    static rp_keys keys;
    return &keys;
}

static rp_view view_of(rp_role role, int follow) {
    static const char *names[RP_MAX_SEATS];
    static const rp_keys *keys[RP_MAX_SEATS];
    rp_view view = rp_web.view            ? *rp_web.view
                   : rp_web_is_watching() ? rp_timeline_view(rp_web.timeline, names)
                                          : rp_offline_view(&rp_web.offline, names);
    view.role = role;
    view.follow = follow >= 0 && follow < view.seat_count ? follow : RP_FOLLOW_ALL;
    for (int seat = 0; seat < view.seat_count; seat++) {
        keys[seat] = role == RP_ROLE_PLAYER && seat == view.follow ? rp_web_keys() : NULL;
    }
    view.keys = keys;
    return view;
}

static void draw_ghost(const rp_view *under, rp_scene *scene) {
    if (!rp_web.ghost || under->tick > rp_timeline_length(rp_web.ghost)) return;
    rp_timeline_seek(rp_web.ghost, under->tick);
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_timeline_view(rp_web.ghost, names);
    view.follow = rp_web.ghost_seat;
    rp_match_draw_ghost(rp_timeline_match(rp_web.ghost), view, under, scene);
}

const rp_bytes *rp_web_draw(rp_role role, int follow, float width, float height, float blend) {
    const rp_match *match = rp_web_match();
    if (!rp_web.picture) rp_web.picture = rp_picture_create();
    rp_scene *scene = rp_picture_begin(rp_web.picture, width, height);
    if (match) {
        rp_view view = view_of(role, follow);
        view.width = width;
        view.height = height;
        view.blend = blend;
        rp_match_draw(match, &view, scene);
        draw_ghost(&view, scene);
    }
    rp_picture_end(rp_web.picture);
    return rp_web_reply(rp_picture_primitives(rp_web.picture));
}

static void write_order(const rp_sound_order *order) {
    static const char *const actions[] = {
        [RP_SOUND_START] = "start", [RP_SOUND_ADJUST] = "adjust", [RP_SOUND_STOP] = "stop"};
    rp_json_open(json, NULL, '{');
    rp_json_string(json, "action", actions[order->action]);
    rp_json_number(json, "channel", order->channel);
    if (order->action != RP_SOUND_STOP) {
        rp_json_number(json, "asset", order->sound.asset->index);
        rp_json_bool(json, "loop", order->sound.loop);
        rp_json_fraction(json, "volume", order->sound.volume);
        rp_json_fraction(json, "pan", order->sound.pan);
        rp_json_fraction(json, "offset_seconds", order->offset_seconds);
    }
    rp_json_close(json, '}');
}

const rp_bytes *rp_web_sound(rp_role role, int follow, bool audible) {
    static rp_audible playing;
    const rp_match *match = rp_web_match();
    rp_sounds wanted = {0};
    if (audible && match) {
        rp_view view = view_of(role, follow);
        rp_match_sound(match, &view, &wanted);
    }
    rp_sound_order orders[RP_MAX_SOUND_ORDERS];
    int count = rp_audible_update(&playing, &wanted, match ? match->tick : 0,
                                  rp_game_tick_rate(&reprise_game), orders);
    rp_json_open(json, NULL, '[');
    for (int i = 0; i < count; i++) write_order(&orders[i]);
    rp_json_close(json, ']');
    return rp_web_json_reply();
}
