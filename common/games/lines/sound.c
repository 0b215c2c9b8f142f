#include "assets.h"
#include "lines.h"

enum { AUDIBLE_TICKS = 90 };

typedef struct listener {
    rp_sounds *wanted;
    uint32_t now, seat;
    float volume, pan;
} listener;

/// `moment` is 0 for what never happened.
static void hear(const listener *ear, const rp_asset *asset, uint32_t moment, int delay) {
    const uint32_t start = moment + (uint32_t)delay;
    if (!moment || ear->now < start || ear->now - start > AUDIBLE_TICKS) return;
    rp_sound *sound = rp_play(ear->wanted, asset, ear->seat, start);
    sound->volume = ear->volume;
    sound->pan = ear->pan;
}

static void hear_board(const listener *ear, const board *self) {
    const turn *last = &self->position.last_turn;
    hear(ear, &pick_wav, self->clock.selected, 0);
    hear(ear, &refuse_wav, self->clock.refused, 0);
    hear(ear, &undo_wav, self->clock.undone, 0);
    if (self->clock.undone > last->at) return;
    hear(ear, &roll_wav, last->at, 0);
    if (last->grown_count) hear(ear, &grow_wav, last->at, grow_delay(last));
    if (last->cleared) hear(ear, &clear_ogg, last->at, vanish_delay(last));
}

void lines_sound(const void *state, const rp_view *view, rp_sounds *wanted) {
    const lines *world = state;
    if (!world->decided_at) {
        rp_sound *music = rp_play(wanted, &music_ogg, 0, 0);
        music->loop = true;
        music->volume = 0.25F;
    }
    listener ear = {wanted, world->ticks, .volume = 0.6F};
    hear(&ear, &end_ogg, world->decided_at, VANISH_TICKS);
    for (int seat = 0; seat < world->board_count; seat++) {
        ear.seat = (uint32_t)seat;
        ear.volume = view->follow == seat || view->follow == RP_FOLLOW_ALL ? 0.5F : 0.12F;
        ear.pan = world->board_count > 1 ? (float)seat - 0.5F : 0;
        hear_board(&ear, &world->boards[seat]);
    }
}
