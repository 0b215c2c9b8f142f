#include "check/trial.h"

#include "check/fence.h"
#include "check/globals.h"
#include "check/history.h"
#include "check/surroundings.h"
#include "core/bot.h"
#include "core/descriptor.h"
#include "core/difference.h"
#include "core/picture.h"

#include <math.h>
#include <string.h>

typedef struct trial {
    rp_lab *lab;
    rp_disturbance disturbance;
    rp_playback playback;
    rp_history history;
    rp_match aside; ///< The prediction that is rolled back, or the neighbour.
    rp_bot bots[RP_MAX_SEATS];
    rp_picture *picture;
    void *previous; ///< So far from the state that rp_smooth() crashes on a pointer into neither.
} trial;

/// Goes through the roles, and through following each seat and all, as the ticks go by.
static rp_view view_for(const rp_match *match) {
    // Printing the name of RP_FOLLOW_ALL crashes.
    static const char *names[1 + RP_MAX_SEATS] = {(const char *)1};
    rp_view view = rp_match_view(match, names + 1);
    view.width = 1280;
    view.height = 720;
    view.follow = (int)(match->tick % (view.seat_count + 1U)) - 1;
    view.role = match->tick / (view.seat_count + 1U) % (RP_ROLE_REPLAY + 1);
    return view;
}

static void draw(trial *run, rp_view *view) {
    const rp_game *game = run->playback.match.game;
    if (view->tick) view->previous = run->previous;
    view->blend = 0.5F;
    rp_scene *scene = rp_picture_begin(run->picture, view->width, view->height);
    game->draw(view->state, view, scene);
    rp_view ghost = *view;
    ghost.ghost_under = view;
    if (view->follow != RP_FOLLOW_ALL) game->draw(ghost.state, &ghost, scene);
    memcpy(run->previous, view->state, game->state_size);
}

/// Plays ahead on a copy with the buttons guessed wrong, and goes back to the match as it was.
static void roll_back(trial *run) {
    rp_match *match = &run->playback.match;
    rp_match_copy(&run->aside, match);
    for (int i = 0; i < match->game->controls.count; i++) {
        rp_change toggle = {.seat = (uint8_t)(match->tick % match->layout.seat_count),
                            .control = i};
        if (match->tick / (i + 1) % 2) rp_match_change(&run->aside, toggle);
    }
    for (uint32_t ahead = 0; ahead <= match->tick % 3; ahead++) rp_match_step(&run->aside);
}

/// Plays a tick of another match, as a server does.
static bool play_neighbour(trial *run, const rp_header *header, rp_error *finding) {
    if (run->aside.game && !run->aside.over) {
        rp_match_step(&run->aside);
        return true;
    }
    const rp_game *game = run->playback.match.game;
    rp_rules rules = rp_rules_preset(game, game->modes.count - 1);
    rules.seed = ~header->rules.seed;
    rp_header other;
    rp_header_init(&other, game, &rules);
    for (int seat = 0; seat < rules.seat_count; seat++) other.players[seat] = header->players[0];
    rp_match_free(&run->aside);
    return rp_match_start(&run->aside, game, &other, finding);
}

/// What is done between two ticks.
static bool disturb(trial *run, const rp_header *header, rp_error *finding) {
    const rp_match *match = &run->playback.match;
    const rp_game *game = match->game;
    rp_view view = view_for(match);
    switch (run->disturbance) {
    case RP_DISTURB_BY_DRAW:
        rp_lab_note(run->lab, "draw", match->tick);
        if (game->draw) draw(run, &view);
        break;
    case RP_DISTURB_BY_SOUND:
        rp_lab_note(run->lab, "sound", match->tick);
        if (game->sound) game->sound(match->state, &view, &(rp_sounds){0});
        break;
    case RP_DISTURB_BY_REPORT:
        rp_lab_note(run->lab, "report", match->tick);
        rp_match_report(match, &(rp_report){0});
        break;
    case RP_DISTURB_BY_BOT:
        rp_lab_note(run->lab, "bot", match->tick);
        for (int seat = 0; seat < view.seat_count; seat++) {
            rp_bot_play(&run->bots[seat], match, seat);
        }
        break;
    case RP_DISTURB_BY_ROLLBACK: roll_back(run); break;
    case RP_DISTURB_BY_NEIGHBOUR: return play_neighbour(run, header, finding);
    case RP_DISTURB_GLOBALS: {
        const rp_module *module = &run->lab->module;
        if (!rp_globals_require_unwritten(module, match->tick ? "update" : "init", finding)) {
            return false;
        }
        rp_lab_note(run->lab, "report", match->tick);
        rp_match_report(match, &(rp_report){0});
        return rp_globals_require_unwritten(module, "report", finding);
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

static bool require_no_nan(const rp_match *match, rp_error *finding) {
    for (int i = 0; i < match->game->fields.count; i++) {
        const rp_field *field = &match->game->fields.items[i];
        const uint8_t *first = (const uint8_t *)match->state + field->offset;
        for (uint32_t n = 0; field->kind == RP_FIELD_FLOAT && n < rp_max(field->count, 1); n++) {
            if (!is_nan(first + n * field->stride, field->size)) continue;
            rp_error_set(finding, field->count ? "%s[%u]" : "%s", field->name, n);
            return rp_fail(finding, "%s%s%s is NaN", finding->message, field->member ? "." : "",
                           field->member ? field->member : "");
        }
    }
    return true;
}

static bool require_same_state(const trial *run, rp_error *finding) {
    const rp_match *match = &run->playback.match;
    if (memcmp(run->history.state, match->state, match->game->state_size) == 0) return true;
    rp_buffer text = {0};
    rp_describe_difference(match->game, run->history.state, match->state, &text);
    rp_error_set(finding, "two runs differ in %s", (const char *)text.data);
    rp_buffer_free(&text);
    return false;
}

static bool play(trial *run, const rp_outline *outline, rp_error *finding) {
    const rp_match *match = &run->playback.match;
    for (uint32_t tick = 0; tick <= outline->end.tick; tick++) {
        rp_lab_note(run->lab, "update", tick);
        if (!rp_playback_run(&run->playback, rp_lab_replay(run->lab), tick, finding)) return false;
        if (run->disturbance == RP_DISTURB_NOTHING) {
            if (!require_no_nan(match, finding)) return false;
            if (match->tick < tick || !rp_history_write(&run->history, match->state)) break;
            continue;
        }
        bool had_tick = rp_history_read(&run->history);
        if (!had_tick && run->history.offset > RP_HISTORY_LIMIT) break;
        if (had_tick != (match->tick == tick)) {
            return rp_fail(finding, "one run has ended and another goes on");
        }
        if (!had_tick) break;
        if (!disturb(run, &outline->header, finding) || !require_same_state(run, finding)) {
            return false;
        }
    }
    return true;
}

bool rp_trial_run(rp_lab *lab, const void *disturbance, rp_error *finding) {
    // These last as long as the child process.
    static rp_outline outline;
    static trial run;
    run = (trial){lab, *(const rp_disturbance *)disturbance, .picture = rp_picture_create()};
    if (run.disturbance == RP_DISTURB_ADDRESSES && !rp_relocate(&lab->module, finding)) {
        return false;
    }
    rp_surroundings surroundings = {.garbage = run.disturbance == RP_DISTURB_GARBAGE ? 0xa5 : 0,
                                    .rand_seed = run.disturbance == RP_DISTURB_RAND ? 7 : 0};
    const rp_game *game = rp_surround(lab->module.game, surroundings);
    run.history = (rp_history){lab->notebook, game->state_size};
    run.previous = rp_fenced_memory(game->state_size);
    if (run.disturbance == RP_DISTURB_GLOBALS) rp_globals_watch(&lab->module);
    return rp_replay_outline(rp_lab_replay(lab), &outline, finding) &&
           rp_playback_start(&run.playback, game, &outline.header, outline.log_offset, finding) &&
           play(&run, &outline, finding);
}
