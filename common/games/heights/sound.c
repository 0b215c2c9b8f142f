#include "assets.h"
#include "heights.h"

enum { AUDIBLE_TICKS = TICK_RATE / 2 };

static const rp_asset *jump_sound(const climber *self) {
    static const rp_asset *const rising[] = {&chain1_wav, &chain2_wav, &chain3_wav};
    if (self->jump_events & CHAINED) return rising[rp_clamp(self->combo - 2, 0, 2)];
    return self->jump_events & JUMPED_FAST ? &leap_wav : &jump_wav;
}

static void hear_climber(const heights *world, int seat, float volume, rp_sounds *wanted) {
    const climber *self = &world->climbers[seat];
    const struct {
        const rp_asset *asset;
        uint32_t at;
        float volume;
    } moments[] = {
        {&fall_wav, self->out_at, 0.7F},
        {&cheer_wav, self->milestone_at, 0.4F},
        // A landing ends the combo, and with it the sound that the combo chose.
        {jump_sound(self), self->combo ? self->jumped_at : 0, 0.45F},
        {&land_wav, self->landed_at, 0.5F},
        {&bounce_wav, self->bounced_at, 0.3F},
    };
    for (int i = 0; i < RP_COUNT(moments); i++) {
        if (!moments[i].at || world->ticks - moments[i].at > AUDIBLE_TICKS) continue;
        rp_sound *sound = rp_play(wanted, moments[i].asset, (uint32_t)seat, moments[i].at);
        sound->volume = moments[i].volume * volume;
        sound->pan = rp_fixed_to_float(self->body.x) / TOWER_WIDTH - 0.5F;
    }
}

void heights_sound(const void *state, const rp_view *view, rp_sounds *wanted) {
    const heights *world = state;
    const int shown = seat_on_show(world, view->follow);
    if (!is_gone(world, &world->climbers[shown])) {
        rp_sound *music = rp_play(wanted, &music_ogg, 0, 0);
        music->loop = true;
        music->volume = world->climbers[shown].scrolling ? 0.4F : 0.25F;
    }
    hear_climber(world, shown, 1, wanted);
    if (view->follow != RP_FOLLOW_ALL) return;
    for (int seat = 0; seat < world->climber_count; seat++) {
        if (seat != shown)
            hear_climber(world, seat, view->role == RP_ROLE_PLAYER ? 1 : 0.3F, wanted);
    }
}
