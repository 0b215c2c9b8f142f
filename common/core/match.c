#include "core/match.h"

#include "core/descriptor.h"
#include "core/hash.h"

#include <string.h>

static const rp_match_guard *guard;

void rp_match_set_guard(const rp_match_guard *new_guard) {
    guard = new_guard;
}

/// The arguments of a call to a game.
typedef struct game_call {
    const rp_match *match;
    const rp_setup *setup;
    rp_report *report;
    bool goes_on;
    int seat;
    void *memory;
    rp_input *input;
} game_call;

static void call_init(void *context) {
    game_call *call = context;
    call->match->game->init(call->match->state, call->setup);
}

static void call_update(void *context) {
    game_call *call = context;
    const rp_match *match = call->match;
    call->goes_on = match->game->update(match->state, match->inputs, match->tick);
}

static void call_report(void *context) {
    game_call *call = context;
    call->match->game->report(call->match->state, call->report);
}

static void call_bot(void *context) {
    game_call *call = context;
    call->match->game->bot(call->match->state, call->seat, call->memory, call->input);
}

static bool run(const char *name, void (*function)(void *context), game_call *call) {
    if (guard) return guard->call(name, function, call);
    function(call);
    return true;
}

static size_t state_room(const rp_game *game) {
    return ((size_t)game->state_size + 7) / 8 * 8;
}

/// The state, the seats' inputs, attendance and players share one block, so that a rollback is one
/// copy.
size_t rp_match_size(const rp_match *match) {
    return state_room(match->game) +
           (size_t)match->layout.seat_count *
               (sizeof(rp_input) + sizeof(rp_attendance) + sizeof(rp_player));
}

static void allocate(rp_match *match, const rp_game *game, rp_layout layout) {
    *match = (rp_match){.game = game, .layout = layout};
    const size_t size = rp_match_size(match);
    match->state = guard ? guard->allocate(size) : rp_allocate(1, size);
    match->inputs = (rp_input *)((char *)match->state + state_room(game));
    match->attendance = (rp_attendance *)(match->inputs + layout.seat_count);
    match->players = (rp_player *)(match->attendance + layout.seat_count);
}

static void seat_player(rp_match *match, int seat, const rp_player *player) {
    match->players[seat] = *player;
    match->inputs[seat].present = true;
    memcpy(match->inputs[seat].options, player->options, sizeof player->options);
    rp_attendance_join(match, seat);
}

bool rp_match_start(rp_match *match, const rp_game *game, const rp_header *header,
                    rp_error *error) {
    *match = (rp_match){0};
    if (!rp_header_validate(header, game, error)) return false;
    allocate(match, game, header->layout);
    match->mode = RP_FIND_NAME(game->modes, header->rules.mode);
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        if (header->players[seat].name[0]) seat_player(match, seat, &header->players[seat]);
    }
    rp_setup setup = {.seed = header->rules.seed,
                      .mode = match->mode,
                      .seat_count = match->layout.seat_count,
                      .seats = match->inputs};
    memcpy(setup.options, header->rules.options, sizeof setup.options);
    match->over = match->faulted = !run("init", call_init, &(game_call){match, &setup});
    return true;
}

void rp_match_copy(rp_match *copy, const rp_match *match) {
    if (!copy->state) allocate(copy, match->game, match->layout);
    copy->mode = match->mode;
    copy->tick = match->tick;
    copy->over = match->over;
    copy->faulted = match->faulted;
    memcpy(copy->state, match->state, rp_match_size(match));
}

void rp_match_free(rp_match *match) {
    if (guard && match->state) guard->free(match->state, rp_match_size(match));
    if (!guard) free(match->state);
    *match = (rp_match){0};
}

bool rp_match_change(rp_match *match, rp_change change) {
    rp_input *input = &match->inputs[change.seat];
    const rp_control *control = &match->game->controls.items[change.control];
    if (!input->present) return false;
    if (control->kind == RP_BUTTON) {
        input->held ^= 1U << change.control;
        input->pressed |= input->held & 1U << change.control;
    } else {
        int64_t value = (int64_t)input->values[change.control] + change.delta;
        if (!rp_control_allows(control, value)) return false;
        input->values[change.control] = (int32_t)value;
    }
    rp_attendance_change(match, change.seat);
    return true;
}

bool rp_match_apply(rp_match *match, const rp_record *record) {
    if (record->type == RP_RECORD_CHANGE) return rp_match_change(match, rp_record_change(record));
    if (record->type == RP_RECORD_JOIN) {
        // Only a newcomer's record changes whose seat it is, so that a score is one person's.
        const rp_player *seated = &match->players[record->seat];
        rp_player player = record->player;
        if (match->attendance[record->seat].newcomer) {
            memcpy(player.name, seated->name, sizeof player.name);
        }
        rp_error unused;
        if (match->inputs[record->seat].present ||
            (seated->name[0] && strcmp(seated->name, player.name) != 0) ||
            !rp_player_validate(&player, match->game, &unused)) {
            return false;
        }
        seat_player(match, record->seat, &player);
    } else if (record->type == RP_RECORD_ABSENCE) {
        rp_attendance_absence(match, record->seat);
        rp_input *input = &match->inputs[record->seat];
        input->present = false;
        input->held = input->pressed = 0;
        memset(input->values, 0, sizeof input->values);
    } else if (rp_record_is_attendance(record)) {
        return rp_attendance_apply(match, record);
    }
    return true;
}

void rp_match_step(rp_match *match) {
    if (match->over) return;
    game_call call = {match};
    match->faulted = !run("update", call_update, &call);
    match->over = !call.goes_on;
    match->tick += !match->faulted;
    for (int seat = 0; seat < match->layout.seat_count; seat++) match->inputs[seat].pressed = 0;
}

void rp_match_try_step(rp_match *copy) {
    rp_match_step(copy);
    if (copy->faulted) guard->forget_fault();
}

void *rp_match_copy_state(const rp_match *match, void *copy) {
    const size_t size = match->game->state_size;
    return copy ? memcpy(copy, match->state, size) : rp_duplicate(match->state, size);
}

uint64_t rp_match_hash(const rp_match *match) {
    return rp_hash(match->state, match->game->state_size);
}

void rp_match_report(const rp_match *match, rp_report *report) {
    memset(report, 0, sizeof *report);
    if (match->faulted || !run("report", call_report, &(game_call){match, .report = report})) {
        memset(report, 0, sizeof *report);
    }
    rp_attendance_place(match, report->seats);
}

void rp_match_draw(const rp_match *match, const rp_view *view, rp_scene *scene) {
    if (match->game->draw) match->game->draw(view->state, view, scene);
}

void rp_match_sound(const rp_match *match, const rp_view *view, rp_sounds *wanted) {
    if (match->game->sound) match->game->sound(view->state, view, wanted);
}

void rp_match_bot(const rp_match *match, int seat, void *memory, rp_input *input) {
    if (!match->game->bot) return;
    run("bot", call_bot, &(game_call){match, .seat = seat, .memory = memory, .input = input});
}

void rp_wire_match(rp_wire *wire, rp_match *match) {
    rp_wire_u32(wire, &match->tick);
    rp_wire_bool(wire, &match->over);
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        rp_input *input = &match->inputs[seat];
        rp_wire_player(wire, &match->players[seat]);
        rp_wire_attendance(wire, &match->attendance[seat]);
        rp_wire_bool(wire, &input->present);
        rp_wire_u32(wire, &input->held);
        rp_wire_u32(wire, &input->pressed);
        rp_wire_numbers(wire, input->values, RP_MAX_CONTROLS);
        memcpy(input->options, match->players[seat].options, sizeof input->options);
    }
    rp_wire_raw(wire, match->state, match->game->state_size);
}

rp_view rp_match_view(const rp_match *match, const char *names[RP_MAX_SEATS]) {
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        names[seat] = match->players[seat].name;
    }
    return (rp_view){.role = RP_ROLE_REPLAY,
                     .follow = RP_FOLLOW_ALL,
                     .seat_count = match->layout.seat_count,
                     .names = names,
                     .tick = match->tick,
                     .state = match->state,
                     .previous = match->state,
                     .blend = 1};
}
