#include "core/descriptor.h"
#include "guard/guard.h"
#include "host/state.h"
#include "sys/logger.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

/// How long a player has to take in the end of a match.
static const rp_time farewell_patience = 30 * RP_SECOND;

enum { APPENDS_PER_SECOND = 10 };

bool rp_bout_is_live(const rp_bout *bout) {
    return bout && bout->recording.status == RP_STATUS_LIVE;
}

void rp_bout_free(rp_bout *bout) {
    if (!bout) return;
    rp_recording_free(&bout->recording);
    rp_buffer_free(&bout->checkpoint);
    free(bout);
}

static int64_t tick_by_the_clock(const rp_host *host, const rp_bout *bout) {
    return rp_beat_at(host->now, bout->tick_rate) - bout->beat_of_tick_zero;
}

int32_t rp_bout_clock(const rp_host *host, const rp_bout *bout) {
    return (int32_t)rp_max(bout->next_tick, tick_by_the_clock(host, bout));
}

void rp_bout_set_clock(const rp_host *host, rp_bout *bout, uint32_t tick) {
    const int64_t beat_of_tick_zero = rp_beat_at(host->now + RP_RUN_UP, bout->tick_rate) - tick;
    if (bout->beat_of_tick_zero) bout->beats_skipped += beat_of_tick_zero - bout->beat_of_tick_zero;
    bout->beat_of_tick_zero = beat_of_tick_zero;
    bout->next_tick = rp_min(tick_by_the_clock(host, bout) + 1, bout->recording.match.tick);
}

/// A match that has waited goes on from where it was, and does not rush to make up the time.
static void forget_wait(const rp_host *host, rp_bout *bout) {
    int64_t ticks_behind = tick_by_the_clock(host, bout) - bout->next_tick;
    if (ticks_behind * RP_SECOND > RP_AWAY_AFTER * bout->tick_rate) {
        rp_bout_set_clock(host, bout, bout->recording.match.tick);
    }
}

static void remember_hash(rp_bout *bout) {
    const rp_match *match = &bout->recording.match;
    bout->hashes[match->tick % RP_HASH_HISTORY] = (uint32_t)rp_match_hash(match);
}

static void run_up(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    bout->paused = false;
    rp_bout_set_clock(host, bout, bout->recording.match.tick);
    remember_hash(bout);
    for (int i = 0; i < rp_member_count(room); i++) rp_downlink_open(host, rp_member_at(room, i));
}

static bool has_preset_options(const rp_room *room) {
    rp_rules preset = rp_rules_preset(room->game, 0);
    return memcmp(preset.options, room->settings.rules.options, sizeof preset.options) == 0;
}

bool rp_bout_begin(rp_host *host, rp_room *room) {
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

    bout->label = rp_match_label_of(bout->id, settings->is_private);
    rp_results *results = rp_results_of(&bout->recording.match);
    rp_fault_check(host, room);
    if (!rp_bout_is_live(bout)) {
        free(results);
        rp_bout_free(bout);
        room->bout = NULL;
        return false;
    }
    rp_fault_checkpoint(bout);

    rp_request *begin = rp_host_request(host, RP_REQUEST_BEGIN, bout->id);
    rp_buffer_append(&begin->bytes, bout->recording.file.data, bout->header_size);
    begin->results = results;
    begin->listing = (rp_listing){.is_private = settings->is_private,
                                  .rankable = !settings->is_private && !settings->seed_chosen &&
                                              has_preset_options(room),
                                  .delay_seconds = settings->delay_seconds};
    rp_host_ask(host, begin);
    rp_say(RP_DEBUG, "match %s of %s began", bout->label.text, rules.game);
    run_up(host, room);
    return true;
}

bool rp_host_resume(rp_host *host, rp_bytes file, uint32_t tick, rp_listing listing,
                    rp_error *error) {
    rp_outline outline;
    if (!rp_replay_outline(file, &outline, error)) return false;
    const rp_rules *rules = &outline.header.rules;
    const rp_module *module =
        rp_library_find(host->config.library, rules->game, rules->version, error);
    rp_bout *bout = RP_NEW(rp_bout);
    bool resumed =
        module && rp_recording_resume(&bout->recording, module->game, file, &outline, tick, error);
    if (resumed) rp_match_report(&bout->recording.match, &(rp_report){0});
    rp_guard_take_overtime();
    rp_error fault;
    if (rp_guard_take_fault(&fault)) {
        resumed = rp_fail(error, "at tick %u, %s's %s", bout->recording.match.tick, rules->game,
                          fault.message);
    }
    if (!resumed) {
        rp_bout_free(bout);
        return false;
    }
    memcpy(bout->id, outline.header.id, sizeof bout->id);
    bout->tick_rate = outline.header.tick_rate;
    bout->header_size = outline.log_offset;
    bout->archived_size = outline.end.offset;
    bout->archived_tick = tick;
    bout->paused = true;
    bout->label = rp_match_label_of(bout->id, listing.is_private);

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
    if (rp_bout_is_live(bout)) rp_bout_archive(host, room);
    return true;
}

void rp_bout_archive(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    const rp_recording *recording = &bout->recording;
    const uint32_t tick = recording->match.tick;
    rp_request *append = rp_host_request(host, RP_REQUEST_APPEND, bout->id);
    if (!rp_bout_is_live(bout) || bout->roster_changed ||
        tick - bout->reported_tick >= bout->tick_rate) {
        append->results = rp_results_of(&recording->match);
        bout->reported_tick = tick;
        rp_fault_check(host, room);
        rp_fault_checkpoint(bout);
    }
    rp_buffer_append(&append->bytes, recording->file.data + bout->archived_size,
                     recording->file.size - bout->archived_size);
    append->tick = tick;
    append->status = recording->status;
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
        room->bout->wakes_at = rp_min(room->bout->wakes_at, host->now + RP_REGROUPING);
        return;
    }
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        if (room->seats[seat].peer == peer) record_arrival(room, seat);
    }
    tell_everyone(room);
    forget_wait(host, room->bout);
    rp_downlink_open(host, peer);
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
        rp_recording_interrupt(&bout->recording);
        return;
    }
    for (int seat = 0; seat < rp_seat_count(room); seat++) {
        rp_recording_absence(&bout->recording, seat);
        if (room->seats[seat].peer) record_arrival(room, seat);
    }
    run_up(host, room);
}

static void note_lateness(rp_host *host, const rp_bout *bout, int64_t tick) {
    rp_time lateness = (host->real_time ? rp_now() - host->time_lost : host->now) -
                       rp_time_of_beat(bout->beat_of_tick_zero + tick, bout->tick_rate);
    int bucket = 0;
    while (bucket < RP_LATENESS_BUCKETS - 1 && lateness > 125 << bucket) bucket++;
    host->metrics.tick_lateness[bucket]++;
    host->metrics.tick_lateness_sum += lateness;
}

static void play_tick(rp_host *host, rp_room *room) {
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
    const int64_t limit = rp_presence_update(host, room);
    const bool keeps_time = limit == INT64_MAX;
    if (keeps_time) forget_wait(host, bout);
    if (is_deserted(host, room)) rp_recording_abandon(recording);
    int64_t due = tick_by_the_clock(host, bout);
    for (; bout->next_tick <= due && rp_bout_is_live(bout); bout->next_tick++) {
        if (bout->next_tick < recording->match.tick) continue;
        if (bout->next_tick >= limit) break;
        note_lateness(host, bout, keeps_time ? bout->next_tick : due);
        play_tick(host, room);
        if (!rp_fault_check(host, room)) due = bout->next_tick;
    }
    uint32_t unarchived = recording->match.tick - bout->archived_tick;
    bool due_to_archive = unarchived * APPENDS_PER_SECOND >= bout->tick_rate ||
                          (unarchived && bout->next_tick >= limit);
    if (rp_bout_is_live(bout) && due_to_archive) {
        rp_bout_archive(host, room);
    }
}

bool rp_bout_update(rp_host *host, rp_room *room) {
    rp_bout *bout = room->bout;
    if (rp_bout_is_live(bout)) (bout->paused ? wait_for_players : play)(host, room);
    if (!rp_bout_is_live(bout) && !bout->ticket) {
        rp_bout_archive(host, room);
        rp_say(RP_DEBUG, "match %s is %s", bout->label.text,
               rp_status_name(bout->recording.status));
    }
    bool anyone_seated = false;
    for (int i = rp_member_count(room) - 1; i >= 0; i--) {
        rp_peer *peer = rp_member_at(room, i);
        if (!peer->seating.active) continue;
        anyone_seated = true;
        if (peer->link == RP_NO_LINK) {
            if (!rp_bout_is_live(bout)) rp_room_remove(host, peer, false);
        } else if (bout->saved_at && host->now - bout->saved_at > farewell_patience) {
            rp_peer_drop(host, peer, NULL);
        } else {
            rp_downlink_update(host, peer);
        }
    }
    return anyone_seated || !bout->saved_at;
}
