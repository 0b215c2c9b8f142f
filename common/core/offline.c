#include "core/offline.h"

#include <assert.h>
#include <string.h>

static bool is_person(const rp_offline *offline, int seat) {
    const rp_match *match = &offline->recording.match;
    if (match->takeover.derived) return seat == match->takeover.seat;
    return offline->solo ? seat == 0 : match->players[seat].name[0] && !match->players[seat].bot;
}

static bool check_takeover(rp_timeline *timeline, const rp_takeover *takeover, rp_error *error) {
    const rp_playback *playback = rp_timeline_playback(timeline);
    const rp_match *match = &playback->match;
    const uint32_t tick = takeover->tick;
    if (!rp_timeline_require_seat(timeline, takeover->seat, error) ||
        !rp_timeline_require_tick(timeline, tick, error)) {
        return false;
    }
    rp_timeline_seek(timeline, tick);
    if (playback->diverged || match->tick < tick) {
        return rp_fail(error, "cannot take over at tick %u: %s", tick, rp_timeline_fault(timeline));
    }
    if (match->over || tick == rp_tick_limit(rp_timeline_outline(timeline)->header.tick_rate)) {
        return rp_fail(error, "the match is over at tick %u: take over before that", tick);
    }
    if (!match->players[takeover->seat].name[0]) {
        return rp_fail(error, "seat %d is empty at tick %u", takeover->seat + 1, tick);
    }
    return !takeover->bots || match->game->bot || match->layout.seat_count == 1 ||
           rp_fail(error, "%s has no bot to play the other seats", match->game->name);
}

bool rp_offline_take_over(rp_offline *offline, rp_timeline *timeline, const rp_takeover *takeover,
                          rp_error *error) {
    assert(takeover->name[0]);
    if (!check_takeover(timeline, takeover, error)) return false;
    rp_offline_free(offline);
    const rp_playback *playback = rp_timeline_playback(timeline);
    const rp_bytes file = rp_timeline_file(timeline);
    rp_recording *recording = &offline->recording;
    rp_recording_branch(recording, playback, file, rp_timeline_outline(timeline),
                        takeover->started_at);

    const rp_match *match = &recording->match;
    const rp_player *players = match->players;
    if (!match->inputs[takeover->seat].present) {
        rp_recording_join(recording, takeover->seat, &players[takeover->seat]);
    }
    rp_recording_take_over(recording, takeover->seat, takeover->name, false);
    for (int seat = 0; takeover->bots && seat < match->layout.seat_count; seat++) {
        if (seat == takeover->seat || players[seat].bot) continue;
        rp_recording_take_over(recording, seat, players[seat].name, true);
    }
    if (takeover->bots) return true;
    const rp_bytes rest = rp_bytes_from(file, playback->cursor.offset);
    rp_buffer_append(&offline->original.log, rest.data, rest.size);
    offline->original.followed = true;
    offline->original.cursor.tick = playback->cursor.tick;
    offline->original.length = rp_timeline_length(timeline);
    return true;
}

/// Has the other seats do what they did on this tick.
static void follow_original(rp_offline *offline) {
    const rp_match *match = &offline->recording.match;
    const rp_bytes log = rp_buffer_bytes(&offline->original.log);
    rp_log_cursor next = offline->original.cursor;
    rp_record record;
    while (rp_log_read(log, &match->layout, &next, &record) == RP_WIRE_OK &&
           record.tick <= match->tick) {
        offline->original.cursor = next;
        if (record.type != RP_RECORD_TAKEOVER && !is_person(offline, record.seat)) {
            rp_recording_repeat(&offline->recording, &record);
        }
    }
}

bool rp_offline_step(rp_offline *offline) {
    const rp_match *match = &offline->recording.match;
    assert(match->state);
    const bool recorded = offline->original.followed && match->tick < offline->original.length;
    if (recorded) follow_original(offline);
    for (int seat = 0, person = 0; seat < match->layout.seat_count; seat++) {
        rp_input input = {0};
        if (is_person(offline, seat) && person < RP_MAX_PEOPLE) {
            input = rp_latch_take(&offline->latches[person++]);
        } else if (recorded) {
            continue;
        } else if (!offline->original.followed) {
            input = rp_bot_play(&offline->bots[seat], match, seat);
        }
        rp_recording_set_input(&offline->recording, seat, &input);
    }
    offline->previous = rp_match_copy_state(match, offline->previous);
    return rp_recording_step(&offline->recording);
}

rp_view rp_offline_view(const rp_offline *offline, const char *names[RP_MAX_SEATS]) {
    rp_view view = rp_match_view(&offline->recording.match, names);
    view.role = RP_ROLE_PLAYER;
    if (offline->previous) view.previous = offline->previous;
    for (int seat = 0, people = 0; seat < view.seat_count; seat++) {
        if (is_person(offline, seat)) view.follow = people++ ? RP_FOLLOW_ALL : seat;
    }
    return view;
}

void rp_offline_free(rp_offline *offline) {
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&offline->bots[seat]);
    rp_recording_free(&offline->recording);
    rp_buffer_free(&offline->original.log);
    free(offline->previous);
    memset(offline, 0, sizeof *offline);
}
