#include "archive/blame.h"
#include "core/descriptor.h"
#include "host/state.h"
#include "sys/logger.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

/// After a restart, how long the first player back waits for the others.
static const rp_time regrouping = 5 * RP_SECOND;
/// How long a player has to take in the end of a match.
static const rp_time farewell_patience = 30 * RP_SECOND;

enum { APPENDS_PER_SECOND = 10, MAX_LOG_SIZE = RP_MAX_REPLAY_SIZE - (1 << 20) };

bool rp_bout_is_live(const rp_bout *bout) {
    return bout && bout->recording.status == RP_STATUS_LIVE;
}

void rp_bout_free(rp_bout *bout) {
    if (bout) rp_recording_free(&bout->recording);
    free(bout);
}

static int64_t tick_by_the_clock(const rp_host *host, const rp_bout *bout) {
    return rp_beat_at(host->now, bout->tick_rate) - bout->beat_of_tick_zero;
}

int32_t rp_bout_clock(const rp_host *host, const rp_bout *bout) {
    return (int32_t)rp_max(bout->next_tick, tick_by_the_clock(host, bout));
}

rp_time rp_bout_next_beat(const rp_bout *bout) {
    return rp_time_of_beat(bout->beat_of_tick_zero + bout->next_tick, bout->tick_rate);
}

static void remember_hash(rp_bout *bout) {
    const rp_match *match = &bout->recording.match;
    bout->hashes[match->tick % RP_HASH_HISTORY] = (uint32_t)rp_match_hash(match);
}

static void run_up(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    bout->paused = false;
    bout->beat_of_tick_zero =
        rp_beat_at(host->now + RP_RUN_UP, bout->tick_rate) - bout->recording.match.tick;
    bout->next_tick = tick_by_the_clock(host, bout) + 1;
    remember_hash(bout);
    for (int i = 0; i < rp_member_count(room); i++) rp_downlink_open(host, rp_member_at(room, i));
}

static bool has_preset_options(const rp_room *room) {
    rp_rules preset = rp_rules_preset(room->game, 0);
    return memcmp(preset.options, room->settings.rules.options, sizeof preset.options) == 0;
}

void rp_bout_begin(rp_host *host, rp_room *room) {
    const rp_room_settings *settings = &room->settings;
    rp_rules rules = settings->rules;
    if (!room->game->drop_in) rules.seat_count = rp_room_player_count(room);
    if (!settings->seed_chosen) randombytes_buf(&rules.seed, sizeof rules.seed);

    rp_header header;
    rp_header_init(&header, room->game, &rules);
    header.started_at = (uint64_t)time(NULL);
    rp_random_code(header.id, RP_MATCH_ID_LENGTH);
    const char *origin = host->config.public_url;
    if (origin) rp_copy_text(header.origin, sizeof header.origin, origin);
    for (int seat = 0; seat < rules.seat_count; seat++) {
        header.players[seat] = room->seats[seat].player;
    }

    rp_bout *bout = room->bout = RP_NEW(rp_bout);
    // The lobby has checked the rules and each player.
    if (!rp_recording_start(&bout->recording, room->game, &header, &(rp_error){""})) abort();
    memcpy(bout->id, header.id, sizeof bout->id);
    bout->tick_rate = header.tick_rate;
    bout->header_size = bout->archived_size = bout->recording.file.size;

    rp_request *begin = rp_host_request(host, RP_REQUEST_BEGIN, bout->id);
    rp_buffer_append(&begin->bytes, bout->recording.file.data, bout->header_size);
    begin->results = rp_results_of(&bout->recording.match);
    begin->listing = (rp_listing){.is_private = settings->is_private,
                                  .rankable = !settings->is_private && !settings->seed_chosen &&
                                              has_preset_options(room),
                                  .delay_seconds = settings->delay_seconds};
    rp_host_ask(host, begin);
    rp_say(RP_DEBUG, "match %s of %s began", bout->id, rules.game);
    run_up(host, room);
}

bool rp_host_resume(rp_host *host, rp_bytes file, uint32_t tick, rp_listing listing,
                    rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error)) return false;
    const rp_rules *rules = &outline.header.rules;
    const rp_module *module =
        rp_library_find(host->config.library, rules->game, rules->version, error);
    rp_bout *bout = RP_NEW(rp_bout);
    if (!module ||
        !rp_recording_resume(&bout->recording, module->game, file, &outline, tick, error)) {
        rp_bout_free(bout);
        return false;
    }
    memcpy(bout->id, outline.header.id, sizeof bout->id);
    bout->tick_rate = outline.header.tick_rate;
    bout->header_size = outline.log_offset;
    bout->archived_size = outline.end.offset;
    bout->archived_tick = tick;
    bout->paused = true;

    // Whether it was open to all is not stored, so it is not now.
    rp_room *room = rp_room_create(host, module->game,
                                   &(rp_room_settings){.rules = *rules,
                                                       .invite_only = true,
                                                       .is_private = listing.is_private,
                                                       .delay_seconds = listing.delay_seconds});
    room->bout = bout;
    room->phase = RP_ROOM_PLAYING;
    room->resumed = true;
    for (int seat = 0; seat < rules->seat_count; seat++) {
        room->seats[seat].player = bout->recording.match.players[seat];
    }
    rp_lobby_publish(host, room);
    bout->roster_changed = true; // So that the archive gets the results, which it does not store.
    if (rp_bout_is_live(bout)) rp_bout_archive(host, bout);
    return true;
}

void rp_bout_archive(rp_host *host, rp_bout *bout) {
    const rp_recording *recording = &bout->recording;
    const uint32_t tick = recording->match.tick;
    rp_request *append = rp_host_request(host, RP_REQUEST_APPEND, bout->id);
    rp_buffer_append(&append->bytes, recording->file.data + bout->archived_size,
                     recording->file.size - bout->archived_size);
    append->tick = tick;
    append->status = recording->status;
    if (!rp_bout_is_live(bout) || bout->roster_changed ||
        tick - bout->reported_tick >= bout->tick_rate) {
        append->results = rp_results_of(&recording->match);
        bout->reported_tick = tick;
    }
    bout->archived_size = recording->file.size;
    bout->archived_tick = tick;
    bout->roster_changed = false;
    uint64_t ticket = rp_host_ask(host, append);
    if (!rp_bout_is_live(bout)) bout->ticket = ticket;
}

static void tell_everyone(rp_room *room) {
    for (int i = 0; i < rp_member_count(room); i++) rp_member_at(room, i)->seating.has_news = true;
}

void rp_bout_vacate(rp_room *room, int seat) {
    rp_buffer_free(&room->seats[seat].waiting);
    if (room->bout->paused) return;
    rp_recording_absence(&room->bout->recording, seat);
    tell_everyone(room);
}

/// A player who was away, or who was holding something when the server stopped, begins at rest.
static void record_arrival(rp_room *room, int seat) {
    rp_recording_absence(&room->bout->recording, seat);
    rp_recording_join(&room->bout->recording, seat, &room->seats[seat].player);
    room->bout->roster_changed = true;
}

void rp_bout_enter(rp_host *host, rp_room *room, rp_peer *peer) {
    if (room->bout->paused) {
        room->bout->wakes_at = rp_min(room->bout->wakes_at, host->now + regrouping);
        return;
    }
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        if (room->seats[seat].peer == peer) record_arrival(room, seat);
    }
    tell_everyone(room);
    rp_downlink_open(host, peer);
}

static void interrupt(rp_recording *recording) {
    rp_outline outline = {.header.layout = recording->match.layout,
                          .end = {recording->file.size, recording->last_record_tick}};
    rp_replay_interrupt(&recording->file, &outline, recording->match.tick);
    recording->status = RP_STATUS_INTERRUPTED;
}

static void wait_for_players(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    const rp_match *match = &bout->recording.match;
    if (!bout->wakes_at) {
        bout->wakes_at = host->now + RP_SEAT_HOLD;
        for (rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
            if (seat->player.name[0]) seat->held_until = bout->wakes_at;
        }
    }
    bool all_are_back = rp_member_count(room) > 0;
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        all_are_back &= room->seats[seat].peer || !match->inputs[seat].present;
    }
    if (!all_are_back && host->now < bout->wakes_at) return;
    if (!rp_member_count(room)) {
        interrupt(&bout->recording);
        return;
    }
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        rp_recording_absence(&bout->recording, seat);
        if (room->seats[seat].peer) record_arrival(room, seat);
    }
    run_up(host, room);
}

static void note_lateness(rp_host *host, const rp_bout *bout) {
    rp_time lateness = (host->real_time ? rp_now() : host->now) - rp_bout_next_beat(bout);
    int bucket = 0;
    while (bucket < RP_LATENESS_BUCKETS - 1 && lateness > 125 << bucket) bucket++;
    host->metrics.tick_lateness[bucket]++;
    host->metrics.tick_lateness_sum += lateness;
}

static void play_tick(rp_host *host, rp_room *room) {
    note_lateness(host, room->bout);
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        rp_error error;
        if (!room->seats[seat].waiting.size || rp_uplink_apply(host, room, seat, &error)) continue;
        host->metrics.bad_messages++;
        rp_peer_drop(host, room->seats[seat].peer, error.message);
    }
    if (!rp_recording_step(&room->bout->recording)) tell_everyone(room);
    remember_hash(room->bout);
}

static bool is_deserted(const rp_host *host, const rp_room *room) {
    for (const rp_seat *seat = room->seats; seat < room->seats + rp_seat_count(room); seat++) {
        if (seat->peer || seat->held_until > host->now) return false;
    }
    return true;
}

static void play(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    rp_recording *recording = &bout->recording;
    if (is_deserted(host, room) || recording->file.size > MAX_LOG_SIZE) {
        rp_recording_abandon(recording);
    }
    int64_t due = tick_by_the_clock(host, bout);
    for (; bout->next_tick <= due && rp_bout_is_live(bout); bout->next_tick++) {
        if (bout->next_tick >= recording->match.tick) play_tick(host, room);
    }
    uint32_t unarchived = recording->match.tick - bout->archived_tick;
    if (rp_bout_is_live(bout) && unarchived * APPENDS_PER_SECOND >= bout->tick_rate) {
        rp_bout_archive(host, bout);
    }
}

bool rp_bout_update(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    rp_blame(bout->id);
    if (rp_bout_is_live(bout)) (bout->paused ? wait_for_players : play)(host, room);
    if (!rp_bout_is_live(bout) && !bout->ticket) {
        rp_bout_archive(host, bout);
        rp_say(RP_DEBUG, "match %s is %s", bout->id, rp_status_name(bout->recording.status));
    }
    rp_blame(NULL);
    bool anyone_seated = false;
    for (int i = rp_member_count(room) - 1; i >= 0; i--) {
        rp_peer *peer = rp_member_at(room, i);
        if (!peer->seating.active) continue;
        anyone_seated = true;
        if (bout->saved_at && host->now - bout->saved_at > farewell_patience) {
            rp_peer_drop(host, peer, NULL);
        } else {
            rp_downlink_update(host, peer);
        }
    }
    return anyone_seated || !bout->saved_at;
}
