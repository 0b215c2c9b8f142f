#include "commands/troupe.h"

#include <inttypes.h>
#include <string.h>

/// A client is served on each of its ticks, and at least this often.
static const rp_time longest_rest = 18 * RP_MILLISECOND;

typedef struct member {
    rp_client *client; ///< NULL for a player whose seat someone else took.
    rp_performer performer;
    bool has_asked;
    rp_time served_at;
} member;

struct rp_troupe {
    rp_show *show;
    int first_player; ///< Counting through all the troupes.
    char match_id[RP_MATCH_ID_SIZE];
    bool in_match, done;
    int count;
    member members[]; ///< The players, led by the one who finds the room, then the spectators.
};

static void ask_for_seat(rp_troupe *troupe, int index, const char *code) {
    const rp_show *show = troupe->show;
    const rp_cast *cast = show->cast;
    const int number = troupe->first_player + index;
    char name[2 * RP_NAME_SIZE];
    if (cast->name_count >= show->player_count) {
        rp_copy_text(name, sizeof name, cast->names[number % cast->name_count]);
    } else if (index < cast->name_count) {
        rp_copy_text(name, sizeof name, cast->names[index]);
    } else {
        snprintf(name, sizeof name, "bot%s-%d", strchr(show->default_name, '-'), number + 1);
    }
    rp_join join = show->join;
    if (code) {
        join.kind = RP_JOIN_CODE;
        rp_copy_text(join.code, sizeof join.code, code);
    }
    join.player_count = 1;
    join.players[0] = rp_setup_player(&cast->setup, index, name, !cast->script_count);
    rp_client_join(troupe->members[index].client, &join);
    troupe->members[index].has_asked = true;
}

static void deal_parts(rp_troupe *troupe) {
    for (int i = 0; i < troupe->show->player_count; i++) {
        rp_performer_free(&troupe->members[i].performer);
        troupe->members[i].performer =
            rp_cast_performer(troupe->show->cast, troupe->first_player + i);
    }
}

rp_troupe *rp_troupe_open(rp_show *show, int number, rp_error *error) {
    int count = show->player_count + show->spectator_count;
    rp_troupe *troupe = rp_allocate(1, sizeof *troupe + (size_t)count * sizeof(member));
    *troupe =
        (rp_troupe){.show = show, .first_player = number * show->player_count, .count = count};
    for (int i = 0; i < count; i++) {
        troupe->members[i].client = rp_client_open(&show->config, error);
        if (troupe->members[i].client) continue;
        rp_troupe_close(troupe);
        return NULL;
    }
    deal_parts(troupe);
    ask_for_seat(troupe, 0, NULL);
    return troupe;
}

static void dismiss(rp_show *show, member *self) {
    rp_performer_free(&self->performer);
    if (!self->client) return;
    rp_client_stats stats = rp_client_stats_of(self->client);
    show->totals.presses_sent += stats.presses_sent;
    show->totals.presses_late += stats.presses_late;
    show->totals.rollbacks += stats.rollbacks;
    show->totals.desyncs += stats.desyncs;
    show->totals.reconnects += stats.reconnects;
    rp_client_close(self->client);
    self->client = NULL;
}

void rp_troupe_leave(rp_troupe *troupe) {
    for (int i = 0; i < troupe->count; i++) {
        if (troupe->members[i].client) rp_client_leave(troupe->members[i].client);
    }
}

void rp_troupe_close(rp_troupe *troupe) {
    for (int i = 0; i < troupe->count; i++) dismiss(troupe->show, &troupe->members[i]);
    free(troupe);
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
        rp_input input = rp_performer_play(&self->performer, rp_client_match(client), seat);
        rp_client_advance(client, &input);
    }
    rp_client_send(client, now);
    rp_timeline *timeline = rp_client_timeline(client);
    if (timeline) rp_timeline_seek(timeline, UINT32_MAX);
    return true;
}

static void begin_match(rp_troupe *troupe, const char *id, const char *code) {
    rp_show *show = troupe->show;
    rp_copy_text(troupe->match_id, sizeof troupe->match_id, id);
    troupe->in_match = true;
    show->matches_started++;
    show->announce(id, code);
    for (int i = show->player_count; i < troupe->count; i++) {
        rp_client_watch(troupe->members[i].client, id);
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

static void end_match_if_over(rp_troupe *troupe) {
    rp_show *show = troupe->show;
    member *const end = troupe->members + troupe->count;
    for (member *self = troupe->members; self < end; self++) {
        if (self->client && !ending_seen_by(self->client)) return;
    }
    json_t *hashes = json_array();
    for (member *self = troupe->members; self < end; self++) {
        if (!self->client) continue;
        const rp_timeline *timeline = rp_client_timeline(self->client);
        show->totals.desyncs += timeline && rp_timeline_fault(timeline);
        json_array_append_new(
            hashes, json_sprintf("%016" PRIx64, rp_match_hash(ending_seen_by(self->client))));
        if (show->repeats) rp_client_set_ready(self->client, true);
    }
    json_array_append_new(show->endings,
                          json_pack("{ss so}", "id", troupe->match_id, "state_hashes", hashes));
    deal_parts(troupe);
    troupe->in_match = false;
    troupe->done = !show->repeats;
}

static bool has_free_seat(const rp_room_view *room) {
    for (int seat = 0; seat < room->settings.rules.seat_count; seat++) {
        if (!room->seats[seat].player.name[0]) return room->phase != RP_ROOM_PLAYING;
    }
    return false;
}

static bool direct(rp_troupe *troupe, int index, rp_error *error) {
    member *self = &troupe->members[index];
    const rp_room_view *room = rp_client_room(troupe->members[0].client);
    const bool follows = index > 0 && index < troupe->show->player_count;
    const char *problem = rp_client_problem(self->client);
    if (problem) {
        bool refused = rp_client_phase_of(self->client) == RP_CLIENT_IDLE;
        if (!refused || !follows || !room || has_free_seat(room))
            return rp_fail(error, "%s", problem);
        dismiss(troupe->show, self);
    }
    if (follows && room && !self->has_asked) ask_for_seat(troupe, index, room->code);
    if (index > 0) return true;

    const rp_header *header = rp_client_header(self->client);
    if (header && strcmp(header->id, troupe->match_id) != 0) {
        begin_match(troupe, header->id, room ? room->code : "");
    }
    if (troupe->in_match) end_match_if_over(troupe);
    return true;
}

bool rp_troupe_update(rp_troupe *troupe, rp_time now, rp_error *error) {
    for (int i = 0; i < troupe->count; i++) {
        if (serve(&troupe->members[i], now) && !direct(troupe, i, error)) return false;
    }
    return true;
}

bool rp_troupe_is_done(const rp_troupe *troupe) {
    return troupe->done;
}

int rp_troupe_playing(const rp_troupe *troupe) {
    int playing = 0;
    for (int i = 0; i < troupe->show->player_count; i++) {
        const rp_client *client = troupe->members[i].client;
        playing += client && rp_client_phase_of(client) == RP_CLIENT_PLAYING;
    }
    return playing;
}
