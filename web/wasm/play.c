#include "core/descriptor.h"
#include "core/renamer.h"
#include "exports.h"
#include "instance.h"

enum { PLAYER_SEAT = 0 };

static void forget_match(void) {
    rp_offline_free(&rp_web.offline);
    rp_web.offline.solo = true;
}

static bool read_choices(rp_rules *rules, rp_player *player) {
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&rp_web.inbox));
    rp_wire_raw(&wire, rules->options, reprise_game.match_options.count * sizeof(int32_t));
    rp_wire_raw(&wire, player->options, reprise_game.seat_options.count * sizeof(int32_t));
    return rp_web_read_name(wire.status == RP_WIRE_OK ? wire.input : (rp_bytes){0}, player->name);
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
    return rp_recording_start(&rp_web.offline.recording, game, &header, &rp_web.error);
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
    bool restored =
        restore(&rp_web.offline.recording, rp_buffer_bytes(&rp_web.inbox), tick, &rp_web.error);
    if (!restored) forget_match();
    return restored;
}

bool rp_web_rename(void) {
    rp_recording *recording = &rp_web.offline.recording;
    char name[RP_NAME_SIZE] = "";
    if (!recording->match.state) return rp_fail(&rp_web.error, "no match is being played");
    if (!rp_web_read_name(rp_buffer_bytes(&rp_web.inbox), name)) return false;
    rp_renamer *renamer = rp_renamer_create();
    rp_renamer_name(renamer, PLAYER_SEAT, name, -1);
    const rp_bytes renamed = rp_renamer_feed(renamer, rp_buffer_bytes(&recording->file));
    recording->file.size = 0;
    rp_buffer_append(&recording->file, renamed.data, renamed.size);
    rp_renamer_destroy(renamer);
    rp_copy_text(recording->match.players[PLAYER_SEAT].name, RP_NAME_SIZE, name);
    return true;
}

void rp_web_control(int control, int32_t value) {
    if (control >= 0 && control < reprise_game.controls.count) {
        rp_latch_set(&rp_web.offline.latches[0], &reprise_game, control, value);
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
    return rp_web.offline.recording.match.state && rp_offline_step(&rp_web.offline);
}

void rp_web_abandon(void) {
    if (rp_web.offline.recording.match.state) rp_recording_abandon(&rp_web.offline.recording);
}
