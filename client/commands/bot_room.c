#include "commands/bot_room.h"

#include <inttypes.h>
#include <string.h>

/// A client is served on each of its ticks, and at least this often.
static const rp_time longest_rest = 18 * RP_MILLISECOND;

typedef struct member {
    rp_client *client; ///< NULL for a player whose seat someone else took.
    rp_autoplayer autoplayer;
    bool has_asked;
    rp_time served_at;
} member;

struct rp_bot_room {
    rp_bot_run *run;
    int first_player; ///< Its index among the players of all the rooms.
    char match_id[RP_MATCH_ID_SIZE];
    bool in_match, done;
    int count;
    member members[]; ///< The players, led by the one who finds the room, then the spectators.
};

static void ask_for_seat(rp_bot_room *bot_room, int index, const char *code) {
    const rp_bot_run *run = bot_room->run;
    const rp_roster *roster = run->roster;
    const int number = bot_room->first_player + index;
    char name[2 * RP_NAME_SIZE];
    if (roster->name_count >= run->player_count) {
        rp_copy_text(name, sizeof name, roster->names[number % roster->name_count]);
    } else if (index < roster->name_count) {
        rp_copy_text(name, sizeof name, roster->names[index]);
    } else {
        snprintf(name, sizeof name, "bot%s-%d", strchr(run->default_name, '-'), number + 1);
    }
    rp_join join = run->join;
    if (code) {
        join.kind = RP_JOIN_CODE;
        rp_copy_text(join.code, sizeof join.code, code);
    }
    join.player_count = 1;
    join.players[0] = rp_setup_player(&roster->setup, index, name, !roster->script_count);
    rp_client_join(bot_room->members[index].client, &join);
    bot_room->members[index].has_asked = true;
}

static void deal_parts(rp_bot_room *bot_room) {
    for (int i = 0; i < bot_room->run->player_count; i++) {
        rp_autoplayer_free(&bot_room->members[i].autoplayer);
        bot_room->members[i].autoplayer =
            rp_roster_autoplayer(bot_room->run->roster, bot_room->first_player + i);
    }
}

rp_bot_room *rp_bot_room_open(rp_bot_run *run, int number, rp_error *error) {
    int count = run->player_count + run->spectator_count;
    rp_bot_room *bot_room = rp_allocate(1, sizeof *bot_room + (size_t)count * sizeof(member));
    *bot_room =
        (rp_bot_room){.run = run, .first_player = number * run->player_count, .count = count};
    for (int i = 0; i < count; i++) {
        bot_room->members[i].client = rp_client_open(&run->config, error);
        if (bot_room->members[i].client) continue;
        rp_bot_room_close(bot_room);
        return NULL;
    }
    deal_parts(bot_room);
    ask_for_seat(bot_room, 0, NULL);
    return bot_room;
}

static void dismiss(rp_bot_run *run, member *self) {
    rp_autoplayer_free(&self->autoplayer);
    if (!self->client) return;
    rp_client_stats stats = rp_client_stats_of(self->client);
    run->totals.presses_sent += stats.presses_sent;
    run->totals.presses_late += stats.presses_late;
    run->totals.rollbacks += stats.rollbacks;
    run->totals.desyncs += stats.desyncs;
    run->totals.reconnects += stats.reconnects;
    rp_client_close(self->client);
    self->client = NULL;
}

void rp_bot_room_leave(rp_bot_room *bot_room) {
    for (int i = 0; i < bot_room->count; i++) {
        if (bot_room->members[i].client) rp_client_leave(bot_room->members[i].client);
    }
}

void rp_bot_room_close(rp_bot_room *bot_room) {
    for (int i = 0; i < bot_room->count; i++) dismiss(bot_room->run, &bot_room->members[i]);
    free(bot_room);
}

/// Returns whether it was due.
static bool serve(member *self, rp_time now) {
    rp_client *client = self->client;
    if (!client || (now - self->served_at < longest_rest && !rp_client_tick_due(client, now))) {
        return false;
    }
    self->served_at = now;
    rp_client_receive(client, now);
    while (rp_client_tick_due(client, now)) {
        int count;
        int seat = rp_client_seats(client, &count)[0];
        rp_input input = rp_autoplayer_play(&self->autoplayer, rp_client_match(client), seat);
        rp_client_advance(client, &input);
    }
    rp_client_send(client, now);
    rp_timeline *timeline = rp_client_timeline(client);
    if (timeline) rp_timeline_seek(timeline, UINT32_MAX);
    return true;
}

static void begin_match(rp_bot_room *bot_room, const char *id, const char *code) {
    rp_bot_run *run = bot_room->run;
    rp_copy_text(bot_room->match_id, sizeof bot_room->match_id, id);
    bot_room->in_match = true;
    run->matches_started++;
    run->announce(id, code);
    for (int i = run->player_count; i < bot_room->count; i++) {
        rp_client_watch(bot_room->members[i].client, id);
    }
}

/// The match as a client saw it end, or NULL if it has not yet.
static const rp_match *ending_seen_by(rp_client *client) {
    const rp_timeline *timeline = rp_client_timeline(client);
    if (timeline && rp_timeline_outline(timeline)->status != RP_STATUS_LIVE) {
        return rp_timeline_match(timeline);
    }
    return rp_client_phase_of(client) == RP_CLIENT_FINISHED ? rp_client_match(client) : NULL;
}

static void end_match_if_over(rp_bot_room *bot_room) {
    rp_bot_run *run = bot_room->run;
    member *const end = bot_room->members + bot_room->count;
    for (member *self = bot_room->members; self < end; self++) {
        if (self->client && !ending_seen_by(self->client)) return;
    }
    json_t *hashes = json_array();
    for (member *self = bot_room->members; self < end; self++) {
        if (!self->client) continue;
        const rp_timeline *timeline = rp_client_timeline(self->client);
        run->totals.desyncs += timeline && rp_timeline_fault(timeline);
        json_array_append_new(
            hashes, json_sprintf("%016" PRIx64, rp_match_hash(ending_seen_by(self->client))));
        if (run->repeats) rp_client_set_ready(self->client, true);
    }
    json_array_append_new(run->endings,
                          json_pack("{ss so}", "id", bot_room->match_id, "state_hashes", hashes));
    deal_parts(bot_room);
    bot_room->in_match = false;
    bot_room->done = !run->repeats;
}

static bool has_free_seat(const rp_room_view *room) {
    for (int seat = 0; seat < room->settings.rules.seat_count; seat++) {
        if (!room->seats[seat].player.name[0]) return room->phase != RP_ROOM_PLAYING;
    }
    return false;
}

static bool direct(rp_bot_room *bot_room, int index, rp_error *error) {
    member *self = &bot_room->members[index];
    const rp_room_view *room = rp_client_room(bot_room->members[0].client);
    const bool follows = index > 0 && index < bot_room->run->player_count;
    const char *problem = rp_client_problem(self->client);
    if (problem) {
        bool refused = rp_client_phase_of(self->client) == RP_CLIENT_IDLE;
        if (!refused || !follows || !room || has_free_seat(room))
            return rp_fail(error, "%s", problem);
        dismiss(bot_room->run, self);
    }
    if (follows && room && !self->has_asked) ask_for_seat(bot_room, index, room->code);
    if (index > 0) return true;

    const rp_header *header = rp_client_header(self->client);
    if (header && strcmp(header->id, bot_room->match_id) != 0) {
        begin_match(bot_room, header->id, room ? room->code : "");
    }
    if (bot_room->in_match) end_match_if_over(bot_room);
    return true;
}

bool rp_bot_room_update(rp_bot_room *bot_room, rp_time now, rp_error *error) {
    for (int i = 0; i < bot_room->count; i++) {
        if (serve(&bot_room->members[i], now) && !direct(bot_room, i, error)) return false;
    }
    return true;
}

bool rp_bot_room_is_done(const rp_bot_room *bot_room) {
    return bot_room->done;
}

int rp_bot_room_playing(const rp_bot_room *bot_room) {
    int playing = 0;
    for (int i = 0; i < bot_room->run->player_count; i++) {
        const rp_client *client = bot_room->members[i].client;
        playing += client && rp_client_phase_of(client) == RP_CLIENT_PLAYING;
    }
    return playing;
}
