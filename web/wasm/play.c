#include "core/bot.h"
#include "core/descriptor.h"
#include "core/latch.h"
#include "exports.h"
#include "instance.h"

#include <string.h>

enum { PLAYER_SEAT = 0 };

static rp_latch latch;
static rp_bot bots[RP_MAX_SEATS];

static void forget_match(void) {
    rp_recording_free(&rp_web.recording);
    latch = (rp_latch){0};
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&bots[seat]);
}

static void remember_state(void) {
    if (!rp_web.previous_state) rp_web.previous_state = rp_allocate(1, reprise_game.state_size);
    memcpy(rp_web.previous_state, rp_web.recording.match.state, reprise_game.state_size);
}

static bool read_choices(rp_rules *rules, rp_player *player) {
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&rp_web.inbox));
    rp_wire_raw(&wire, rules->options, reprise_game.match_options.count * sizeof(int32_t));
    rp_wire_raw(&wire, player->options, reprise_game.seat_options.count * sizeof(int32_t));
    rp_wire_require(&wire, wire.input.size > 0 && wire.input.size < sizeof player->name);
    rp_wire_raw(&wire, player->name, wire.input.size);
    return rp_wire_finished(&wire) ||
           rp_fail(&rp_web.error, "a name needs 1 to %d characters", RP_MAX_NAME_LENGTH);
}

bool rp_web_start(int mode, int seat_count, uint64_t seed, uint64_t started_at) {
    const rp_game *game = &reprise_game;
    if (mode < 0 || mode >= game->modes.count) {
        return rp_fail(&rp_web.error, "%s has no mode %d", game->name, mode);
    }
    rp_rules rules = rp_rules_preset(game, mode);
    rules.seat_count = seat_count;
    rules.seed = seed;
    rp_player player = {0};
    if (!read_choices(&rules, &player) || !rp_rules_validate(&rules, game, &rp_web.error) ||
        !rp_player_validate(&player, game, &rp_web.error)) {
        return false;
    }

    rp_header header;
    rp_header_init(&header, game, &rules);
    header.started_at = started_at;
    header.players[PLAYER_SEAT] = player;
    for (int seat = PLAYER_SEAT + 1; seat < seat_count; seat++) {
        char name[RP_NAME_SIZE];
        snprintf(name, sizeof name, "Bot %d", seat + 1);
        header.players[seat] = rp_player_preset(game, name, true);
    }
    forget_match();
    if (!rp_recording_start(&rp_web.recording, game, &header, &rp_web.error)) return false;
    remember_state();
    return true;
}

/// A match that has ended comes back as it ended, so that it can still be shared.
static bool restore(rp_recording *recording, rp_bytes file, uint32_t tick, rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error)) return false;
    if (outline.status == RP_STATUS_LIVE) {
        return rp_recording_resume(recording, &reprise_game, file, &outline, tick, error);
    }
    recording->status = outline.status;
    rp_buffer_append(&recording->file, file.data, file.size);
    return rp_replay_run(file, &outline, &reprise_game, &recording->match, error);
}

bool rp_web_resume(uint32_t tick) {
    forget_match();
    if (!restore(&rp_web.recording, rp_buffer_bytes(&rp_web.inbox), tick, &rp_web.error)) {
        forget_match();
        return false;
    }
    remember_state();
    return true;
}

void rp_web_control(int control, int32_t value) {
    if (control >= 0 && control < reprise_game.controls.count) {
        rp_latch_set(&latch, &reprise_game, control, value);
    }
}

void rp_web_point(float x, float y) {
    for (int i = 0; rp_web.picture && i < reprise_game.controls.count; i++) {
        const rp_control *control = &reprise_game.controls.items[i];
        if (control->kind != RP_POINTER) continue;
        rp_web_control(i, rp_picture_pointer(rp_web.picture, control, (rp_vec2){x, y}));
    }
}

bool rp_web_step(void) {
    rp_recording *recording = &rp_web.recording;
    if (!recording->match.state) return false;
    for (int seat = 0; seat < recording->match.layout.seat_count; seat++) {
        rp_input input = seat == PLAYER_SEAT ? rp_latch_take(&latch)
                                             : rp_bot_play(&bots[seat], &recording->match, seat);
        rp_recording_set_input(recording, seat, &input);
    }
    remember_state();
    return rp_recording_step(recording);
}

void rp_web_abandon(void) {
    if (rp_web.recording.match.state) rp_recording_abandon(&rp_web.recording);
}
