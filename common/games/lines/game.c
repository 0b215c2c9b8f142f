// The match around the boards: input, the clock, results, and the descriptor.
#include "assets.h"
#include "bot.h"
#include "lines.h"

enum { REPEAT_AFTER_TICKS = 16, REPEAT_EVERY_TICKS = 5 };

static void init(void *state, const rp_setup *setup) {
    lines *world = state;
    world->board_count = setup->seat_count;
    if (setup->mode == DUEL) world->time_limit = (uint32_t)setup->options[SECONDS] * TICK_RATE;
    for (int seat = 0; seat < world->board_count; seat++) {
        board_deal(&world->boards[seat], setup->seed, setup->mode == HARD ? MAX_COLORS : 5);
    }
}

static void move_cursor(cursor *self, const rp_input *input) {
    static const rp_cell ways[] = {
        [LEFT] = {-1, 0}, [RIGHT] = {1, 0}, [UP] = {0, -1}, [DOWN] = {0, 1}};
    const uint32_t directions = 1U << LEFT | 1U << RIGHT | 1U << UP | 1U << DOWN;
    if (input->values[POINTER] != self->pointer) {
        rp_cell pointed = rp_pointer(input, POINTER);
        self->pointer = input->values[POINTER];
        self->shown = pointed.x >= 0;
        if (self->shown) self->cell = pointed.y * SIDE + pointed.x;
    }
    bool holding = input->held & directions && !(input->pressed & directions);
    self->held_ticks = holding ? self->held_ticks + 1 : 0;
    bool repeat =
        self->held_ticks >= REPEAT_AFTER_TICKS && self->held_ticks % REPEAT_EVERY_TICKS == 0;
    for (int key = LEFT; key <= DOWN; key++) {
        if (!(repeat ? rp_held(input, key) : rp_pressed(input, key))) continue;
        int next = cell_along(self->cell, ways[key], 1);
        if (next != NOWHERE) self->cell = next;
        self->shown = true;
    }
}

static void choose(lines *world, int seat, uint32_t tick) {
    board *self = &world->boards[seat];
    const tally before = self->position.tally, *after = &self->position.tally;
    board_choose(self);
    if (board_is_full(self)) {
        rp_add_mark(&world->marks, tick, seat, MARK_FULL);
    } else if (after->score / MILESTONE_POINTS > before.score / MILESTONE_POINTS) {
        rp_add_mark(&world->marks, tick, seat, MARK_MILESTONE);
    } else if (after->cleared - before.cleared > LINE_LENGTH) {
        rp_add_mark(&world->marks, tick, seat, MARK_BIG_CLEAR);
    }
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    lines *world = state;
    world->ticks = tick + 1;
    if (world->decided_at) return world->ticks - world->decided_at < FAREWELL_TICKS;

    bool all_full = true;
    for (int seat = 0; seat < world->board_count; seat++) {
        board *self = &world->boards[seat];
        if (board_is_full(self)) continue;
        self->clock.now = world->ticks;
        move_cursor(&self->cursor, &inputs[seat]);
        if (rp_pressed(&inputs[seat], UNDO)) board_take_back(self);
        if (rp_pressed(&inputs[seat], SELECT)) choose(world, seat, tick);
        all_full &= board_is_full(self);
    }
    if (all_full || world->ticks == world->time_limit) world->decided_at = world->ticks;
    return true;
}

int place_of(const lines *world, int seat) {
    if (world->board_count == 1) return 1;
    const board *self = &world->boards[seat], *rival = &world->boards[1 - seat];
    int64_t lead = self->position.tally.score - rival->position.tally.score;
    if (!lead) lead = rival->position.tally.moves - self->position.tally.moves;
    if (!lead) lead = rival->undos - self->undos;
    return lead < 0 ? 2 : 1;
}

static void report(const void *state, rp_report *results) {
    const lines *world = state;
    int32_t *columns = results->columns;
    for (int seat = 0; seat < world->board_count; seat++) {
        const tally *figures = &world->boards[seat].position.tally;
        results->seats[seat] = (rp_standing){figures->score, place_of(world, seat)};
        if (board_is_full(&world->boards[seat])) results->outcomes[seat] = RP_OUT;
        columns[MOVES] += figures->moves;
        columns[CLEARED] += figures->cleared;
        columns[BEST_CLEAR] = (int32_t)rp_max(columns[BEST_CLEAR], figures->best_clear);
        columns[UNDOS] += (int32_t)world->boards[seat].undos;
    }
    results->marks = world->marks;
}

static const rp_control controls[] = {
    [POINTER] = {"pointer", RP_POINTER, .columns = SIDE, .rows = SIDE},
    [SELECT] = {"select", RP_BUTTON, .keys = "MouseLeft,Space,Enter", .pad = "a"},
    [UNDO] = {"undo", RP_BUTTON, .keys = "KeyZ,KeyU,Backspace", .pad = "b"},
    [LEFT] = {"left", RP_BUTTON, .keys = "ArrowLeft,KeyA", .pad = "dpleft,-leftx"},
    [RIGHT] = {"right", RP_BUTTON, .keys = "ArrowRight,KeyD", .pad = "dpright,+leftx"},
    [UP] = {"up", RP_BUTTON, .keys = "ArrowUp,KeyW", .pad = "dpup,-lefty"},
    [DOWN] = {"down", RP_BUTTON, .keys = "ArrowDown,KeyS", .pad = "dpdown,+lefty"},
};
static const rp_mode modes[] = {
    [CLASSIC] = {"classic", "Classic", .max_seats = 1},
    [HARD] = {"hard", "Hard", .max_seats = 1},
    [DUEL] = {"duel", "Duel", .min_seats = 2},
};
static const char *const timed_modes[] = {"duel"};
static const rp_option match_options[] = {
    [SECONDS] = {"seconds", "Seconds", .preset = 180, .min = 1, .max = 3600,
                 .modes = RP_LIST(timed_modes)},
};
static const rp_column columns[] = {
    [MOVES] = {"moves", "Moves"},
    [CLEARED] = {"cleared", "Balls cleared"},
    [BEST_CLEAR] = {"best_clear", "Best clear"},
    [UNDOS] = {"undos", "Undos"},
};
static const char *const mark_titles[] = {
    [MARK_BIG_CLEAR] = "Six or more",
    [MARK_MILESTONE] = "Another 100 points",
    [MARK_FULL] = "Board full",
};

#define BOARD_FIELD(member, kind) RP_FIELD_EACH(lines, boards, member, RP_FIELD_##kind)

static const rp_field fields[] = {
    BOARD_FIELD(position.random.state, UNSIGNED),
    BOARD_FIELD(position.tally.score, SIGNED),
    BOARD_FIELD(position.tally.moves, SIGNED),
    BOARD_FIELD(position.tally.cleared, SIGNED),
    BOARD_FIELD(position.tally.best_clear, SIGNED),
    BOARD_FIELD(position.last_turn, BYTES),
    BOARD_FIELD(position.intentions, BYTES),
    BOARD_FIELD(position.balls, BYTES),
    BOARD_FIELD(position.color_count, UNSIGNED),
    BOARD_FIELD(history, BYTES),
    BOARD_FIELD(machine, BYTES),
    BOARD_FIELD(selected, SIGNED),
    BOARD_FIELD(cursor, BYTES),
    BOARD_FIELD(clock, BYTES),
    BOARD_FIELD(undos, SIGNED),
    RP_FIELD(lines, marks, RP_FIELD_BYTES),
    RP_FIELD(lines, ticks, RP_FIELD_UNSIGNED),
    RP_FIELD(lines, time_limit, RP_FIELD_UNSIGNED),
    RP_FIELD(lines, decided_at, RP_FIELD_UNSIGNED),
    RP_FIELD(lines, board_count, RP_FIELD_SIGNED),
};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "lines",
    .title = "Lines",
    .summary = "Line up five of a colour before the board fills.",
    .help = "Pick a ball, then a cell that a free path leads to. Five or more of a colour in a "
            "row, column or diagonal vanish and score. Any other move brings three more balls, "
            "where the small ones are.",
    .version = RP_GAME_VERSION,
    .tick_rate = TICK_RATE,
    .min_seats = 1,
    .max_seats = MAX_BOARDS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(match_options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .fields = RP_LIST(fields),
    .assets = rp_embedded_assets,
    .state_size = sizeof(lines),
    .bot_memory_size = sizeof(bot_memory),
    .init = init,
    .update = update,
    .report = report,
    .draw = lines_draw,
    .sound = lines_sound,
    .bot = lines_bot,
};
