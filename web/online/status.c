#include "build_game.h"
#include "core/description.h"
#include "page.h"

#include <inttypes.h>
#include <stdio.h>

static rp_json reply;
static rp_json *const json = &reply;

static const char *finish_reply(void) {
    rp_buffer_append(&reply.text, "", 1);
    reply.text.size = 0;
    reply.comma_due = false;
    return (const char *)reply.text.data;
}

static void describe_numbers(const char *key, const int32_t *values, int count) {
    rp_json_open(json, key, '[');
    for (int i = 0; i < count; i++) rp_json_number(json, NULL, values[i]);
    rp_json_close(json, ']');
}

static void describe_rating(const rp_rating *rating) {
    rp_json_open(json, "rating", '{');
    rp_json_number(json, "value", rating->value);
    rp_json_bool(json, "provisional", rating->provisional);
    if (rating->has_change) rp_json_number(json, "change", rating->change);
    rp_json_close(json, '}');
}

static void describe_seat(const rp_client *client, const rp_room_seat *seat) {
    rp_json_open(json, NULL, '{');
    rp_json_string(json, "name", seat->player.name);
    rp_json_bool(json, "bot", seat->player.bot);
    rp_json_bool(json, "ready", seat->ready);
    rp_json_bool(json, "yours", seat->yours);
    rp_json_bool(json, "leads", seat->leads);
    rp_json_bool(json, "away", seat->away);
    rp_json_bool(json, "server_bot", seat->server_bot);
    rp_json_bool(json, "muted", rp_client_has_muted(client, seat->player.name));
    rp_json_number(json, "ping_ms", seat->ping_ms);
    if (seat->rating.known) describe_rating(&seat->rating);
    rp_json_bool(json, "reserved", seat->reserved);
    rp_json_string(json, "reserved_for", seat->reserved_for);
    rp_json_number(json, "wins", seat->wins);
    describe_numbers("options", seat->player.options, RP_MAX_SEAT_OPTIONS);
    rp_json_close(json, '}');
}

static void describe_room(const rp_client *client, const rp_room_view *room) {
    const rp_rules *rules = &room->settings.rules;
    rp_json_open(json, "room", '{');
    rp_json_string(json, "code", room->code);
    rp_json_string(json, "mode", rules->mode);
    describe_numbers("options", rules->options, RP_MAX_MATCH_OPTIONS);
    rp_json_number(json, "access",
                   room->settings.is_private    ? RP_ACCESS_PRIVATE
                   : room->settings.invite_only ? RP_ACCESS_INVITED
                                                : RP_ACCESS_OPEN);
    rp_json_number(json, "delay", room->settings.delay_seconds);
    rp_json_string(json, "caster", room->caster);
    rp_json_bool(json, "drop_in", rp_build_game()->drop_in);
    rp_json_bool(json, "offers_bots", room->offers_bots);
    rp_json_bool(json, "you_lead", room->you_lead);
    rp_json_string(json, "organiser", room->organiser);
    rp_json_bool(json, "seatless", room->seatless);
    rp_json_string(json, "match", room->match_id);
    rp_json_bool(json, "planned", room->planned);
    rp_json_string(json, "event", room->event);
    rp_json_number(json, "best_of", room->best_of);
    rp_json_number(json, "series_played", room->series_played);
    rp_json_bool(json, "series_over", room->series_over);
    rp_json_open(json, "seats", '[');
    for (int seat = 0; seat < rules->seat_count; seat++) describe_seat(client, &room->seats[seat]);
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static void describe_answer(const rp_account_answer *answer) {
    rp_json_open(json, "account", '{');
    rp_json_bool(json, "granted", answer->granted);
    rp_json_string(json, "text", answer->text);
    rp_json_close(json, '}');
}

static void describe_network(rp_client_stats stats) {
    rp_json_open(json, "network", '{');
    rp_json_number(json, "round_trip_ms", stats.round_trip / RP_MILLISECOND);
    rp_json_fraction(json, "loss", stats.loss);
    rp_json_number(json, "rollback_ticks", stats.rollback_ticks);
    rp_json_bool(json, "stalled", stats.stalled);
    rp_json_number(json, "presses_sent", stats.presses_sent);
    rp_json_number(json, "presses_late", stats.presses_late);
    rp_json_number(json, "desyncs", stats.desyncs);
    rp_json_number(json, "reconnects", stats.reconnects);
    rp_json_close(json, '}');
}

const char *rp_page_status(const rp_client *client, double now) {
    static const char *const phases[] = {
        [RP_CLIENT_CONNECTING] = "connecting",
        [RP_CLIENT_IDLE] = "idle",
        [RP_CLIENT_ASKING] = "asking",
        [RP_CLIENT_IN_ROOM] = "in_room",
        [RP_CLIENT_PLAYING] = "playing",
        [RP_CLIENT_FINISHED] = "finished",
        [RP_CLIENT_WATCHING] = "watching",
        [RP_CLIENT_FAILED] = "failed",
        [RP_CLIENT_RECONNECTING] = "reconnecting",
    };
    const rp_header *header = rp_client_header(client);
    const rp_time countdown = rp_client_countdown(client, rp_time_of_page(now));
    int seat_count;
    const int *seats = rp_client_seats(client, &seat_count);
    rp_json_open(json, NULL, '{');
    rp_json_string(json, "phase", phases[rp_client_phase_of(client)]);
    rp_json_string(json, "problem", rp_client_problem(client));
    rp_json_number(json, "countdown", (countdown + RP_SECOND - 1) / RP_SECOND);
    rp_json_string(json, "match", header ? header->id : NULL);
    rp_json_number(json, "seat", seat_count ? seats[0] : RP_FOLLOW_ALL);
    if (rp_client_room(client)) describe_room(client, rp_client_room(client));
    if (rp_client_account_answer(client)) describe_answer(rp_client_account_answer(client));
    int lines_kept;
    int64_t lines;
    rp_client_chat(client, &lines_kept, &lines);
    rp_json_number(json, "chat_total", lines);
    rp_json_number(json, "chat_kept", lines_kept);
    describe_network(rp_client_stats_of(client));
    rp_json_close(json, '}');
    return finish_reply();
}

const char *rp_page_chat(const rp_client *client) {
    static const char *const kinds[] = {[RP_CHAT_PLAYER] = "player",
                                        [RP_CHAT_ANNOUNCEMENT] = "announcement",
                                        [RP_CHAT_NOTICE] = "notice"};
    int count;
    int64_t total;
    const rp_chat_line *lines = rp_client_chat(client, &count, &total);
    rp_json_open(json, NULL, '[');
    for (const rp_chat_line *line = lines; count--; line++) {
        rp_json_open(json, NULL, '{');
        rp_json_string(json, "kind", kinds[line->kind]);
        rp_json_string(json, "name", line->name);
        rp_json_string(json, "text", line->text);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
    return finish_reply();
}

const char *rp_page_phrases(void) {
    rp_json_open(json, NULL, '[');
    for (int i = 0; rp_quick_phrases[i]; i++) rp_json_string(json, NULL, rp_quick_phrases[i]);
    rp_json_close(json, ']');
    return finish_reply();
}

static void describe_match(const rp_match *match, bool finished) {
    rp_report report;
    char hash[17];
    rp_match_report(match, &report);
    snprintf(hash, sizeof hash, "%016" PRIx64, rp_match_hash(match));
    rp_json_open(json, NULL, '{');
    rp_json_number(json, "tick", match->tick);
    rp_json_string(json, "state_hash", hash);
    rp_json_string(json, "status", finished ? "finished" : "live");
    rp_json_string(json, "mode", match->game->modes.items[match->mode].name);
    rp_describe_stats(json, match->game, report.columns);
    rp_json_open(json, "players", '[');
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (!match->players[seat].name[0]) continue;
        rp_json_open(json, NULL, '{');
        rp_json_number(json, "seat", seat);
        rp_describe_player(json, &match->players[seat], report.seats[seat]);
        rp_describe_outcome(json, report.outcomes[seat]);
        rp_json_bool(json, "left", rp_seat_left(match, seat));
        rp_json_bool(json, "present", match->inputs[seat].present);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

const char *rp_page_moment(const rp_client *client) {
    const rp_match *match = rp_client_match(client);
    if (!match) return "null";
    describe_match(match, rp_client_phase_of(client) == RP_CLIENT_FINISHED);
    return finish_reply();
}
