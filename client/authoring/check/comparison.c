#include "check/comparison.h"

#include "check/globals.h"
#include "check/history.h"
#include "check/wrapper.h"
#include "core/bot.h"
#include "core/descriptor.h"
#include "core/difference.h"
#include "core/picture.h"

#include <math.h>
#include <string.h>

typedef struct comparison {
    rp_checker *checker;
    rp_variation variation;
    rp_playback playback;
    rp_history history;
    rp_match other; ///< The prediction that is rolled back, or another match.
    rp_bot bots[RP_MAX_SEATS];
    rp_picture *picture;
    void *previous; ///< Guarded, so that rp_smooth() crashes on a pointer outside the state.
} comparison;

/// Goes through the roles, and through following each seat and all, as the ticks go by.
static rp_view view_for(const rp_match *match) {
    // names[RP_FOLLOW_ALL] is a bad pointer, so that a game which prints it crashes.
    static const char *names[1 + RP_MAX_SEATS] = {(const char *)1};
    rp_view view = rp_match_view(match, names + 1);
    view.width = 1280;
    view.height = 720;
    view.follow = (int)(match->tick % (view.seat_count + 1U)) - 1;
    view.role = match->tick / (view.seat_count + 1U) % (RP_ROLE_REPLAY + 1);
    return view;
}

static void draw(comparison *run, rp_view *view) {
    const rp_match *match = &run->playback.match;
    if (view->tick) view->previous = run->previous;
    view->blend = 0.5F;
    rp_scene *scene = rp_picture_begin(run->picture, view->width, view->height);
    rp_match_draw(match, view, scene);
    rp_view ghost = *view;
    ghost.ghost_under = view;
    if (view->follow != RP_FOLLOW_ALL) rp_match_draw(match, &ghost, scene);
    run->previous = rp_match_copy_state(match, run->previous);
}

/// Plays ahead on a copy with the buttons guessed wrong, and goes back to the match as it was.
static void roll_back(comparison *run) {
    rp_match *match = &run->playback.match;
    rp_match_copy(&run->other, match);
    for (int i = 0; i < match->game->controls.count; i++) {
        rp_change toggle = {.seat = (uint8_t)(match->tick % match->layout.seat_count),
                            .control = i};
        if (match->tick / (i + 1) % 2) rp_match_change(&run->other, toggle);
    }
    for (uint32_t ahead = 0; ahead <= match->tick % 3; ahead++) rp_match_step(&run->other);
}

/// Plays a tick of another match, as a server does.
static bool play_other_match(comparison *run, const rp_header *header, rp_error *failure) {
    if (run->other.game && !run->other.over) {
        rp_match_step(&run->other);
        return true;
    }
    const rp_game *game = run->playback.match.game;
    rp_rules rules = rp_rules_preset(game, game->modes.count - 1);
    rules.seed = ~header->rules.seed;
    rp_header second;
    rp_header_init(&second, game, &rules);
    for (int seat = 0; seat < rules.seat_count; seat++) second.players[seat] = header->players[0];
    rp_match_free(&run->other);
    return rp_match_start(&run->other, game, &second, failure);
}

/// Does what the variation calls for between two ticks.
static bool vary(comparison *run, const rp_header *header, rp_error *failure) {
    const rp_match *match = &run->playback.match;
    const rp_game *game = match->game;
    rp_view view = view_for(match);
    switch (run->variation) {
    case RP_VARY_WITH_DRAW:
        rp_checker_note_call(run->checker, "draw", match->tick);
        if (game->draw) draw(run, &view);
        break;
    case RP_VARY_WITH_SOUND:
        rp_checker_note_call(run->checker, "sound", match->tick);
        rp_match_sound(match, &view, &(rp_sounds){0});
        break;
    case RP_VARY_WITH_REPORT:
        rp_checker_note_call(run->checker, "report", match->tick);
        rp_match_report(match, &(rp_report){0});
        break;
    case RP_VARY_WITH_BOT:
        rp_checker_note_call(run->checker, "bot", match->tick);
        for (int seat = 0; seat < view.seat_count; seat++) {
            rp_bot_play(&run->bots[seat], match, seat);
        }
        break;
    case RP_VARY_WITH_ROLLBACK: roll_back(run); break;
    case RP_VARY_WITH_OTHER_MATCH: return play_other_match(run, header, failure);
    case RP_VARY_GLOBALS: {
        const rp_module *module = &run->checker->module;
        if (!rp_globals_require_unwritten(module, match->tick ? "update" : "init", failure)) {
            return false;
        }
        rp_checker_note_call(run->checker, "report", match->tick);
        rp_match_report(match, &(rp_report){0});
        return rp_globals_require_unwritten(module, "report", failure);
    }
    default: break;
    }
    return true;
}

static bool is_nan(const uint8_t *bytes, uint32_t size) {
    union {
        float narrow;
        double wide;
    } real = {0};
    memcpy(&real, bytes, size < sizeof real ? size : sizeof real);
    return size == sizeof(float) ? isnan(real.narrow) : isnan(real.wide);
}

static bool require_no_nan(const rp_match *match, rp_error *failure) {
    for (int i = 0; i < match->game->fields.count; i++) {
        const rp_field *field = &match->game->fields.items[i];
        const uint8_t *first = (const uint8_t *)match->state + field->offset;
        for (uint32_t n = 0; field->kind == RP_FIELD_FLOAT && n < rp_max(field->count, 1); n++) {
            if (!is_nan(first + n * field->stride, field->size)) continue;
            rp_error_set(failure, field->count ? "%s[%u]" : "%s", field->name, n);
            return rp_fail(failure, "%s%s%s is NaN", failure->message, field->member ? "." : "",
                           field->member ? field->member : "");
        }
    }
    return true;
}

/// A sandboxed game's state is too large to keep for every tick, so its hash stands for it.
static bool remember_state(comparison *run) {
    const rp_match *match = &run->playback.match;
    if (!match->game->sandbox) return rp_history_write(&run->history, match->state);
    return rp_history_write(&run->history, (const uint8_t *)&(uint64_t){rp_match_hash(match)});
}

static bool require_same_state(const comparison *run, rp_error *failure) {
    const rp_match *match = &run->playback.match;
    if (match->game->sandbox) {
        const uint64_t hash = rp_match_hash(match);
        return memcmp(run->history.state, &hash, sizeof hash) == 0 ||
               rp_fail(failure, "two runs differ in their memory");
    }
    if (memcmp(run->history.state, match->state, match->game->state_size) == 0) return true;
    rp_buffer text = {0};
    rp_describe_difference(match->game, run->history.state, match->state, &text);
    rp_error_set(failure, "two runs differ in %s", (const char *)text.data);
    rp_buffer_free(&text);
    return false;
}

static bool play(comparison *run, const rp_outline *outline, rp_error *failure) {
    const rp_match *match = &run->playback.match;
    for (uint32_t tick = 0; tick <= outline->end.tick; tick++) {
        rp_checker_note_call(run->checker, "update", tick);
        if (!rp_playback_run(&run->playback, rp_checker_replay(run->checker), tick, failure))
            return false;
        if (run->variation == RP_VARY_NOTHING) {
            if (!match->game->sandbox && !require_no_nan(match, failure)) return false;
            if (match->tick < tick || !remember_state(run)) break;
            continue;
        }
        bool had_tick = rp_history_read(&run->history);
        if (!had_tick && run->history.offset > RP_HISTORY_LIMIT) break;
        if (had_tick != (match->tick == tick)) {
            return rp_fail(failure, "one run has ended and another goes on");
        }
        if (!had_tick) break;
        if (!vary(run, &outline->header, failure) || !require_same_state(run, failure)) {
            return false;
        }
    }
    return true;
}

bool rp_compare_playback(rp_checker *checker, const void *variation, rp_error *failure) {
    // These last as long as the child process.
    static rp_outline outline;
    static comparison run;
    run = (comparison){checker, *(const rp_variation *)variation, .picture = rp_picture_create()};
    // A sandbox shuts out all that these would find.
    const bool from_outside = run.variation > RP_VARY_TIME && run.variation < RP_VARY_WITH_DRAW;
    if (checker->module.game->sandbox && (from_outside || run.variation == RP_VARY_GLOBALS)) {
        return true;
    }
    if (run.variation == RP_VARY_ADDRESSES && !rp_relocate(&checker->module, failure)) {
        return false;
    }
    rp_wrapper_config config = {.garbage = run.variation == RP_VARY_GARBAGE ? 0xa5 : 0,
                                .rand_seed = run.variation == RP_VARY_RAND ? 7 : 0};
    const rp_game *game = rp_wrap_game(checker->module.game, config);
    run.history =
        (rp_history){checker->shared, game->sandbox ? sizeof(uint64_t) : game->state_size};
    run.previous = game->sandbox ? NULL : rp_guarded_memory(game->state_size);
    if (run.variation == RP_VARY_GLOBALS) rp_globals_watch(&checker->module);
    return rp_replay_outline(rp_checker_replay(checker), &outline, failure) &&
           rp_playback_start(&run.playback, game, &outline.header, outline.log_offset, failure) &&
           play(&run, &outline, failure);
}
