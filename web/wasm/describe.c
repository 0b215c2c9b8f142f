#include "core/description.h"
#include "core/descriptor.h"
#include "exports.h"
#include "instance.h"

#include <inttypes.h>

static const rp_game *const game = &reprise_game;
static rp_json *const json = &rp_web.json;

static void describe_controls(void) {
    static const char *const kinds[] = {
        [RP_BUTTON] = "button", [RP_AXIS] = "axis", [RP_POINTER] = "pointer"};
    rp_json_open(json, "controls", '[');
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        rp_json_open(json, NULL, '{');
        rp_json_string(json, "name", control->name);
        rp_json_string(json, "kind", kinds[control->kind]);
        rp_json_string(json, "keys", control->keys);
        rp_json_string(json, "negative_keys", control->negative_keys);
        rp_json_string(json, "pad", control->pad);
        rp_json_number(json, "min", control->min);
        rp_json_number(json, "max", control->max);
        rp_json_number(json, "columns", control->columns);
        rp_json_number(json, "rows", control->rows);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void describe_mark_kind(int kind) {
    rp_json_open(json, NULL, '{');
    rp_json_number(json, "kind", kind);
    rp_json_string(json, "title", rp_mark_title(game, &(rp_mark){.kind = (uint16_t)kind}));
    rp_json_close(json, '}');
}

static void describe_mark_kinds(void) {
    rp_json_open(json, "mark_kinds", '[');
    for (int kind = 0; kind < game->mark_titles.count; kind++) describe_mark_kind(kind);
    describe_mark_kind(RP_MARK_ABSENT);
    describe_mark_kind(RP_MARK_JOINED);
    rp_json_close(json, ']');
}

static void describe_assets(void) {
    static const char *const kinds[] = {[RP_ASSET_DATA] = "data",
                                        [RP_ASSET_IMAGE] = "image",
                                        [RP_ASSET_SOUND] = "sound",
                                        [RP_ASSET_FONT] = "font"};
    rp_json_open(json, "assets", '[');
    for (const rp_asset *const *asset = game->assets; asset && *asset; asset++) {
        rp_json_open(json, NULL, '{');
        rp_json_string(json, "name", (*asset)->name);
        rp_json_string(json, "kind", kinds[(*asset)->kind]);
        rp_json_number(json, "address", (int64_t)(uintptr_t)(*asset)->bytes);
        rp_json_number(json, "size", (*asset)->size);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void describe_game(void) {
    rp_json_open(json, NULL, '{');
    rp_describe_game(json, game, "match_options");
    rp_json_bool(json, "sounds", game->sound);
    rp_json_bool(json, "has_bot", game->bot);
    describe_controls();
    describe_mark_kinds();
    describe_assets();
    rp_json_close(json, '}');
}

static void describe_player(const rp_match *match, int seat, const rp_report *report) {
    rp_json_open(json, NULL, '{');
    rp_json_number(json, "seat", seat);
    rp_describe_player(json, &match->players[seat], report->seats[seat]);
    rp_describe_outcome(json, report->outcomes[seat]);
    rp_json_bool(json, "left", rp_seat_left(match, seat));
    rp_json_bool(json, "present", match->inputs[seat].present);
    rp_json_open(json, "controls", '[');
    for (int i = 0; i < game->controls.count; i++) {
        rp_json_number(json, NULL, rp_control_get(game, &match->inputs[seat], i));
    }
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static void describe_results(const rp_match *match) {
    rp_report report;
    rp_match_report(match, &report);
    rp_describe_stats(json, game, report.columns);
    rp_json_open(json, "players", '[');
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (match->players[seat].name[0]) describe_player(match, seat, &report);
    }
    rp_json_close(json, ']');
}

static void describe_timeline(const rp_timeline *timeline) {
    const rp_outline *outline = rp_timeline_outline(timeline);
    rp_json_string(json, "status", rp_status_name(outline->status));
    rp_json_string(json, "mode", outline->header.rules.mode);
    rp_json_number(json, "started_at", (int64_t)outline->header.started_at);
    rp_json_number(json, "seats", outline->header.layout.seat_count);
    rp_json_number(json, "length", rp_timeline_length(timeline));
    rp_json_string(json, "fault", rp_timeline_fault(timeline));
}

static void describe_match(const rp_match *match) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, rp_match_hash(match));
    rp_json_open(json, NULL, '{');
    rp_json_number(json, "tick", match->tick);
    rp_json_string(json, "state_hash", hash);
    describe_results(match);
    if (match != &rp_web.offline.recording.match && rp_web.timeline) {
        describe_timeline(rp_web.timeline);
    } else {
        rp_json_string(json, "status", rp_status_name(rp_web.offline.recording.status));
        rp_json_string(json, "mode", match->game->modes.items[match->mode].name);
    }
    rp_json_close(json, '}');
}

const rp_bytes *rp_web_describe(rp_web_topic topic) {
    if (topic == RP_TOPIC_GAME) {
        describe_game();
    } else if (topic == RP_TOPIC_MATCH && rp_web_match()) {
        describe_match(rp_web_match());
    } else if (topic == RP_TOPIC_REPLAY && rp_web.timeline) {
        describe_match(rp_timeline_match(rp_web.timeline));
    } else {
        rp_json_string(json, NULL, topic == RP_TOPIC_ERROR ? rp_web.error.message : NULL);
    }
    return rp_web_json_reply();
}
