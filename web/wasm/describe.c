#include "core/descriptor.h"
#include "exports.h"
#include "instance.h"
#include "json.h"

#include <inttypes.h>

static const rp_game *const game = &reprise_game;

static void open_named(const char *name, const char *title) {
    rp_json_open(NULL, '{');
    rp_json_text("name", name);
    rp_json_text("title", title);
}

static void describe_modes(void) {
    rp_json_open("modes", '[');
    for (int i = 0; i < game->modes.count; i++) {
        open_named(game->modes.items[i].name, game->modes.items[i].title);
        rp_json_number("min_seats", rp_mode_seats(game, i).min);
        rp_json_number("max_seats", rp_mode_seats(game, i).max);
        rp_json_close('}');
    }
    rp_json_close(']');
}

static void describe_options(const char *key, const rp_option *options, int count) {
    rp_json_open(key, '[');
    for (const rp_option *option = options; count--; option++) {
        open_named(option->name, option->title);
        rp_json_number("preset", option->preset);
        rp_json_number("min", rp_option_range(option).min);
        rp_json_number("max", rp_option_range(option).max);
        rp_json_open("choices", '[');
        for (int i = 0; i < option->choices.count; i++) {
            rp_json_text(NULL, option->choices.items[i]);
        }
        rp_json_close(']');
        rp_json_open("modes", '[');
        for (int i = 0; i < game->modes.count; i++) {
            const char *mode = game->modes.items[i].name;
            if (rp_option_applies(option, mode)) rp_json_text(NULL, mode);
        }
        rp_json_close(']');
        rp_json_close('}');
    }
    rp_json_close(']');
}

static void describe_controls(void) {
    static const char *const kinds[] = {
        [RP_BUTTON] = "button", [RP_AXIS] = "axis", [RP_POINTER] = "pointer"};
    rp_json_open("controls", '[');
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        rp_json_open(NULL, '{');
        rp_json_text("name", control->name);
        rp_json_text("kind", kinds[control->kind]);
        rp_json_text("keys", control->keys);
        rp_json_text("negative_keys", control->negative_keys);
        rp_json_text("pad", control->pad);
        rp_json_number("min", control->min);
        rp_json_number("max", control->max);
        rp_json_number("columns", control->columns);
        rp_json_number("rows", control->rows);
        rp_json_close('}');
    }
    rp_json_close(']');
}

static void describe_columns(void) {
    rp_json_open("columns", '[');
    for (int i = 0; i < game->columns.count; i++) {
        const rp_column *column = &game->columns.items[i];
        open_named(column->name, column->title);
        rp_json_text("unit", column->unit == RP_UNIT_TICKS ? "ticks" : "count");
        rp_json_close('}');
    }
    rp_json_close(']');
}

static void describe_mark_kind(int kind) {
    rp_json_open(NULL, '{');
    rp_json_number("kind", kind);
    rp_json_text("title", rp_mark_title(game, &(rp_mark){.kind = (uint16_t)kind}));
    rp_json_close('}');
}

static void describe_mark_kinds(void) {
    rp_json_open("mark_kinds", '[');
    for (int kind = 0; kind < game->mark_titles.count; kind++) describe_mark_kind(kind);
    describe_mark_kind(RP_MARK_ABSENT);
    describe_mark_kind(RP_MARK_JOINED);
    rp_json_close(']');
}

static void describe_assets(void) {
    static const char *const kinds[] = {[RP_ASSET_DATA] = "data",
                                        [RP_ASSET_IMAGE] = "image",
                                        [RP_ASSET_SOUND] = "sound",
                                        [RP_ASSET_FONT] = "font"};
    rp_json_open("assets", '[');
    for (const rp_asset *const *asset = game->assets; asset && *asset; asset++) {
        rp_json_open(NULL, '{');
        rp_json_text("name", (*asset)->name);
        rp_json_text("kind", kinds[(*asset)->kind]);
        rp_json_number("address", (int64_t)(uintptr_t)(*asset)->bytes);
        rp_json_number("size", (*asset)->size);
        rp_json_close('}');
    }
    rp_json_close(']');
}

static void describe_game(void) {
    open_named(game->name, game->title);
    rp_json_text("summary", game->summary);
    rp_json_number("version", game->version);
    rp_json_number("tick_rate", rp_game_tick_rate(game));
    rp_json_bool("draws", game->draw);
    rp_json_bool("sounds", game->sound);
    rp_json_bool("has_bot", game->bot);
    describe_modes();
    describe_options("match_options", game->match_options.items, game->match_options.count);
    describe_options("seat_options", game->seat_options.items, game->seat_options.count);
    describe_controls();
    describe_columns();
    describe_mark_kinds();
    describe_assets();
    rp_json_close('}');
}

static void describe_player(const rp_match *match, int seat, rp_standing standing) {
    rp_json_open(NULL, '{');
    rp_json_number("seat", seat);
    rp_json_text("name", match->players[seat].name);
    rp_json_bool("bot", match->players[seat].bot);
    rp_json_bool("present", match->inputs[seat].present);
    rp_json_number("score", standing.score);
    rp_json_number("place", standing.place);
    rp_json_number("team", standing.team);
    rp_json_open("controls", '[');
    for (int i = 0; i < game->controls.count; i++) {
        rp_json_number(NULL, rp_control_get(game, &match->inputs[seat], i));
    }
    rp_json_close(']');
    rp_json_close('}');
}

static void describe_results(const rp_match *match) {
    rp_report report;
    rp_match_report(match, &report);
    rp_json_open("stats", '{');
    for (int i = 0; i < game->columns.count; i++) {
        rp_json_number(game->columns.items[i].name, report.columns[i]);
    }
    rp_json_close('}');
    rp_json_open("players", '[');
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (match->players[seat].name[0]) describe_player(match, seat, report.seats[seat]);
    }
    rp_json_close(']');
}

static void describe_timeline(const rp_timeline *timeline) {
    const rp_outline *outline = rp_timeline_outline(timeline);
    rp_json_text("status", rp_status_name(outline->status));
    rp_json_text("mode", outline->header.rules.mode);
    rp_json_number("started_at", (int64_t)outline->header.started_at);
    rp_json_number("length", rp_timeline_length(timeline));
    rp_json_text("fault", rp_timeline_fault(timeline));
}

static void describe_match(const rp_match *match) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, rp_match_hash(match));
    rp_json_open(NULL, '{');
    rp_json_number("tick", match->tick);
    rp_json_text("state_hash", hash);
    describe_results(match);
    if (rp_web.timeline) {
        describe_timeline(rp_web.timeline);
    } else {
        rp_json_text("status", rp_status_name(rp_web.recording.status));
    }
    rp_json_close('}');
}

const rp_bytes *rp_web_describe(rp_web_topic topic) {
    if (topic == RP_TOPIC_GAME) {
        describe_game();
    } else if (topic == RP_TOPIC_MATCH && rp_web_match()) {
        describe_match(rp_web_match());
    } else {
        rp_json_text(NULL, topic == RP_TOPIC_ERROR ? rp_web.error.message : NULL);
    }
    return rp_json_reply();
}
