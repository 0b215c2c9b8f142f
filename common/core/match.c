#include "core/match.h"

#include "core/descriptor.h"
#include "core/hash.h"

#include <string.h>

static const rp_match_guard *guard;

void rp_match_set_guard(const rp_match_guard *new_guard) {
    guard = new_guard;
}

/// Of a log's hash, those that come from a sandboxed game's report.
static const uint64_t report_bits = UINT64_C(0x0000ffff0000ffff);

static void call_init(void *context) {
    rp_game_call *call = context;
    call->game->init(call->state, call->setup);
}

static void call_update(void *context) {
    rp_game_call *call = context;
    call->goes_on = call->game->update(call->state, call->inputs, call->tick);
}

static void call_report(void *context) {
    rp_game_call *call = context;
    call->game->report(call->state, call->report);
}

static void call_bot(void *context) {
    rp_game_call *call = context;
    call->game->bot(call->state, call->seat, call->memory, call->input);
}

static bool run(const char *name, void (*function)(void *context), rp_game_call *call) {
    if (guard) return guard->call(name, function, call);
    function(call);
    return true;
}

static bool run_sandboxed(rp_game_function function, rp_game_call *call, rp_error *fault) {
    call->quiet = guard;
    if (guard) guard->enter_sandbox();
    const bool returned = call->game->sandbox->call(function, call, fault);
    if (guard) guard->leave_sandbox(returned ? NULL : fault->message);
    return returned;
}

static rp_game_call call_on(const rp_match *match) {
    return (rp_game_call){match->game, match->state, match->tick, match->layout.seat_count,
                          match->inputs};
}

/// Calls `init` or `update`.
static bool advance_sandboxed(rp_match *match, rp_game_function function, rp_game_call *call) {
    rp_error fault;
    const bool returned = run_sandboxed(function, call, &fault);
    match->state = call->state;
    rp_state_header *header = rp_state_header_of(match->game, match->state);
    if (!returned) rp_copy_text(header->fault, sizeof header->fault, fault.message);
    return returned;
}

static size_t state_room(const rp_game *game) {
    return ((size_t)game->state_size + 7) / 8 * 8;
}

static size_t seats_size(const rp_match *match) {
    return (size_t)match->layout.seat_count *
           (sizeof(rp_input) + sizeof(rp_attendance) + sizeof(rp_player));
}

/// A flat struct shares one block with the seats' inputs, attendance and players, so that a
/// rollback is one copy. A sandboxed state has a block of its own.
size_t rp_match_size(const rp_match *match) {
    const rp_game *game = match->game;
    return (game->sandbox ? rp_state_size(game, match->state) : state_room(game)) +
           seats_size(match);
}

/// A sandboxed game's state is left for the caller to copy in.
static void allocate(rp_match *match, const rp_game *game, rp_layout layout) {
    *match = (rp_match){.game = game, .layout = layout, .sandboxed = game->sandbox};
    if (game->sandbox) {
        match->inputs = rp_allocate(1, seats_size(match));
    } else {
        const size_t size = rp_match_size(match);
        match->state = guard ? guard->allocate(size) : rp_allocate(1, size);
        match->inputs = (rp_input *)((char *)match->state + state_room(game));
    }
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
    match->other_build = header->build != rp_game_build(game);
    if (game->sandbox) {
        const void *first = game->sandbox->first_state;
        match->state = rp_duplicate(first, rp_state_size(game, first));
    }
    rp_game_call call = call_on(match);
    call.setup = &setup;
    match->over = match->faulted = game->sandbox ? !advance_sandboxed(match, RP_CALL_INIT, &call)
                                                 : !run("init", call_init, &call);
    return true;
}

void rp_match_copy(rp_match *copy, const rp_match *match) {
    if (!copy->state) allocate(copy, match->game, match->layout);
    copy->mode = match->mode;
    copy->tick = match->tick;
    copy->over = match->over;
    copy->faulted = match->faulted;
    copy->other_build = match->other_build;
    copy->takeover = match->takeover;
    if (match->game->sandbox) {
        copy->state = rp_match_copy_state(match, copy->state);
        memcpy(copy->inputs, match->inputs, seats_size(match));
    } else {
        memcpy(copy->state, match->state, rp_match_size(match));
    }
}

void rp_match_free(rp_match *match) {
    if (match->sandboxed) {
        free(match->state);
        free(match->inputs);
    } else if (match->state && guard) {
        guard->free(match->state, rp_match_size(match));
    } else {
        free(match->state);
    }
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

/// Unlike a newcomer, whoever takes over keeps what the seat has scored.
static bool take_over(rp_match *match, int seat, const rp_player *player) {
    if (!match->inputs[seat].present) return false;
    rp_copy_text(match->players[seat].name, RP_NAME_SIZE, player->name);
    match->players[seat].bot = player->bot;
    match->takeover.derived = true;
    if (!player->bot) {
        match->takeover.tick = match->tick;
        match->takeover.seat = seat;
    }
    return true;
}

bool rp_match_apply(rp_match *match, const rp_record *record) {
    if (record->type == RP_RECORD_CHANGE) return rp_match_change(match, rp_record_change(record));
    if (record->type == RP_RECORD_TAKEOVER) return take_over(match, record->seat, &record->player);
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
    rp_game_call call = call_on(match);
    match->faulted = match->game->sandbox ? !advance_sandboxed(match, RP_CALL_UPDATE, &call)
                                          : !run("update", call_update, &call);
    match->over = !call.goes_on;
    match->tick += !match->faulted;
    for (int seat = 0; seat < match->layout.seat_count; seat++) match->inputs[seat].pressed = 0;
}

void rp_match_try_step(rp_match *copy) {
    rp_match_step(copy);
    if (copy->faulted && guard) guard->forget_fault();
}

const char *rp_match_fault(const rp_match *match) {
    if (!match->faulted || !match->game->sandbox) return NULL;
    return rp_state_header_of(match->game, match->state)->fault;
}

const void *rp_match_follow(const rp_match *match, uint32_t address, size_t size) {
    if (!match->game->sandbox) return NULL;
    const rp_state_header *header = rp_state_header_of(match->game, match->state);
    const uint32_t offset = address - header->start;
    if (offset > header->size || size > header->size - offset) return NULL;
    return (const char *)(header + 1) + offset;
}

void *rp_match_copy_state(const rp_match *match, void *copy) {
    const size_t size = rp_state_size(match->game, match->state);
    if (!copy || match->game->sandbox) copy = rp_reallocate(copy, size);
    return memcpy(copy, match->state, size);
}

uint64_t rp_match_hash(const rp_match *match) {
    const rp_game *game = match->game;
    if (!game->sandbox) return rp_hash(match->state, game->state_size);
    const rp_state_header *header = rp_state_header_of(game, match->state);
    return game->sandbox->hash(header + 1, header->size);
}

/// All zeros if it has none to give.
static void take_report(const rp_match *match, rp_report *report) {
    memset(report, 0, sizeof *report);
    rp_game_call call = call_on(match);
    call.report = report;
    if (match->game->sandbox) {
        run_sandboxed(RP_CALL_REPORT, &call, &(rp_error){""});
    } else if (match->faulted || !run("report", call_report, &call)) {
        memset(report, 0, sizeof *report);
    }
}

uint64_t rp_match_log_hash(const rp_match *match) {
    if (!match->game->sandbox) return rp_match_hash(match);
    rp_report report;
    take_report(match, &report);
    const uint64_t of_state = match->other_build ? 0 : rp_match_hash(match);
    // Stored hashes must outlast the report's growth.
    const uint64_t of_report = rp_hash(&report, offsetof(rp_report, outcomes));
    return (of_state & ~report_bits) | (of_report & report_bits);
}

uint64_t rp_match_log_hash_mask(const rp_match *match) {
    return match->other_build ? report_bits : UINT64_MAX;
}

void rp_match_report(const rp_match *match, rp_report *report) {
    take_report(match, report);
    rp_attendance_place(match, report->seats);
}

static rp_game_call call_to_show(const rp_match *match, const rp_view *view) {
    return (rp_game_call){match->game, (void *)view->state, view->tick, .view = view};
}

/// Whoever watches a sandboxed game fail is told why, over its picture.
static void draw_sandboxed(const rp_match *match, const rp_view *view, rp_scene *scene) {
    rp_game_call call = call_to_show(match, view);
    call.scene = scene;
    rp_error fault;
    const bool drew = !match->game->draw || run_sandboxed(RP_CALL_DRAW, &call, &fault);
    const char *message = rp_state_header_of(match->game, view->state)->fault;
    if (!message[0] && !drew) message = fault.message;
    if (!message[0] || view->ghost_under) return;
    const float size = view->width / 64, middle = view->height / 8;
    rp_draw_rect(scene, 0, middle - size, view->width, 2 * size, 0x801010e0);
    rp_draw_text(scene, view->width / 2, middle, size, 0xffffffff, "%.250s", message)->align =
        RP_ALIGN_CENTER;
}

void rp_match_draw(const rp_match *match, const rp_view *view, rp_scene *scene) {
    if (match->game->sandbox) {
        draw_sandboxed(match, view, scene);
    } else if (match->game->draw) {
        match->game->draw(view->state, view, scene);
    }
}

void rp_match_draw_ghost(const rp_match *match, rp_view view, const rp_view *under,
                         rp_scene *scene) {
    view.width = under->width;
    view.height = under->height;
    view.blend = under->blend;
    view.ghost_under = under;
    rp_begin_group(scene, 0, 0)->color = 0xffffff70;
    rp_match_draw(match, &view, scene);
    rp_end_group(scene);
}

void rp_match_sound(const rp_match *match, const rp_view *view, rp_sounds *wanted) {
    if (!match->game->sound) return;
    if (match->game->sandbox) {
        rp_game_call call = call_to_show(match, view);
        call.sounds = wanted;
        run_sandboxed(RP_CALL_SOUND, &call, &(rp_error){""});
    } else {
        match->game->sound(view->state, view, wanted);
    }
}

void rp_match_bot(const rp_match *match, int seat, void *memory, rp_input *input) {
    if (!match->game->bot) return;
    rp_game_call call = call_on(match);
    call.seat = seat;
    call.memory = memory;
    call.input = input;
    if (match->game->sandbox) {
        run_sandboxed(RP_CALL_BOT, &call, &(rp_error){""});
    } else {
        run("bot", call_bot, &call);
    }
}

/// Whatever bytes arrive, they stay inside the sandbox.
static void wire_sandboxed_state(rp_wire *wire, rp_match *match) {
    const rp_game *game = match->game;
    rp_state_header header = *rp_state_header_of(game, match->state);
    uint64_t build = game->sandbox->build;
    rp_bytes memory = {(const uint8_t *)(rp_state_header_of(game, match->state) + 1), header.size};
    rp_wire_fixed(wire, &build, sizeof build);
    rp_wire_bytes(wire, &memory);
    const uint32_t struct_offset = header.state_address - header.start;
    rp_wire_require(wire, build == game->sandbox->build &&
                              memory.size <= game->sandbox->memory_size - header.start &&
                              memory.size >= (size_t)struct_offset + game->state_size);
    if (wire->output || wire->status != RP_WIRE_OK) return;
    header.size = (uint32_t)memory.size;
    match->state = rp_reallocate(match->state, state_room(game) + sizeof header + memory.size);
    *rp_state_header_of(game, match->state) = header;
    memcpy(rp_state_header_of(game, match->state) + 1, memory.data, memory.size);
    memcpy(match->state, memory.data + struct_offset, game->state_size);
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
    if (match->game->sandbox) {
        wire_sandboxed_state(wire, match);
    } else {
        rp_wire_raw(wire, match->state, match->game->state_size);
    }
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
