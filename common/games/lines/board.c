#include "board.h"

// The undoable operations.

#define KEEP(self, field) RP_UNDO_KEEP(&(self)->history, &(self)->position, (self)->position.field)

static void set_ball(board *self, int cell, int color) {
    KEEP(self, balls[cell]);
    self->position.balls[cell] = (uint8_t)color;
}

static void set_intention(board *self, int index, piece intention) {
    KEEP(self, intentions[index]);
    self->position.intentions[index] = intention;
}

/// A colour, and a cell with neither ball nor intention, of which there must be one.
static piece draw_piece(board *self) {
    position *now = &self->position;
    uint8_t vacant[CELLS] = {0};
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (!now->balls[cell] && !intention_at(now, cell)) vacant[count++] = (uint8_t)cell;
    }
    KEEP(self, random);
    piece drawn = {.cell = vacant[rp_random_below(&now->random, count)]};
    drawn.color = (uint8_t)rp_random_between(&now->random, 1, now->color_count);
    return drawn;
}

static void begin_turn(board *self, int from, int to, int steps) {
    rp_undo_begin_turn(&self->history);
    KEEP(self, tally);
    KEEP(self, last_turn);
    self->position.tally.moves++;
    self->position.last_turn = (turn){
        .at = self->clock.now, .from = (uint8_t)from, .to = (uint8_t)to, .steps = (uint8_t)steps};
}

/// Takes away every line on the board as one clear. Returns false if there is none.
static bool clear_lines(board *self) {
    position *now = &self->position;
    bool in_line[CELLS];
    const int cleared = find_lines(now->balls, in_line);
    if (!cleared) return false;
    for (int cell = 0; cell < CELLS; cell++) {
        if (in_line[cell]) set_ball(self, cell, 0);
    }
    now->last_turn.cleared = (uint8_t)cleared;
    now->last_turn.points = (uint16_t)points_for(cleared);
    now->tally.score += now->last_turn.points;
    now->tally.cleared += cleared;
    now->tally.best_clear = (int32_t)rp_max(now->tally.best_clear, cleared);
    return true;
}

// The states.

static int rest(void *subject) {
    (void)subject;
    return RP_REST;
}

static int let_go(void *subject) {
    board *self = subject;
    self->selected = NOWHERE;
    return RP_REST;
}

static int refuse(board *self) {
    self->clock.refused = self->clock.now;
    return self->selected == NOWHERE ? IDLE : AIMING;
}

static int choose(void *subject) {
    board *self = subject;
    const int cell = self->cursor.cell;
    if (cell == self->selected) return IDLE;
    if (!self->position.balls[cell]) return self->selected == NOWHERE ? IDLE : MOVE;
    self->selected = cell;
    self->clock.selected = self->clock.now;
    return AIMING;
}

static int take_back(void *subject) {
    board *self = subject;
    if (!rp_undo_turn(&self->history, &self->position)) return refuse(self);
    self->undos++;
    self->clock.undone = self->clock.now;
    return IDLE;
}

/// A board that is bare would leave nothing to move.
static int await_move(const board *self) {
    return count_balls(&self->position) ? IDLE : SPAWN;
}

static int move(void *subject) {
    board *self = subject;
    const int from = self->selected, to = self->cursor.cell;
    uint16_t route[CELLS];
    const int length = find_route(&self->position, from, to, route);
    if (!length) return refuse(self);
    begin_turn(self, from, to, length - 1);
    set_ball(self, to, self->position.balls[from]);
    set_ball(self, from, 0);
    self->selected = NOWHERE;
    return clear_lines(self) ? await_move(self) : SPAWN;
}

static int spawn(void *subject) {
    board *self = subject;
    position *now = &self->position;
    for (int i = 0; i < INTENTIONS; i++) {
        piece ball = now->intentions[i];
        if (now->balls[ball.cell]) ball.cell = draw_piece(self).cell;
        set_ball(self, ball.cell, ball.color);
        set_intention(self, i, (piece){0});
        now->last_turn.grown[now->last_turn.grown_count++] = ball;
    }
    clear_lines(self);
    return INTEND;
}

static int intend(void *subject) {
    board *self = subject;
    if (CELLS - count_balls(&self->position) < INTENTIONS) return FULL;
    for (int i = 0; i < INTENTIONS; i++) set_intention(self, i, draw_piece(self));
    return await_move(self);
}

static void run_from(board *self, turn_state entry) {
    static const rp_machine_step steps[] = {
        [IDLE] = let_go,         [AIMING] = rest, [FULL] = rest,   [CHOOSE] = choose,
        [TAKE_BACK] = take_back, [MOVE] = move,   [SPAWN] = spawn, [INTEND] = intend,
    };
    if (board_is_full(self)) return;
    rp_machine_enter(&self->machine, entry);
    rp_machine_run(&self->machine, steps, self);
}

void board_deal(board *self, uint64_t seed, int color_count) {
    self->position.random.state = seed;
    self->position.color_count = (uint8_t)color_count;
    self->cursor.cell = CELLS / 2;
    run_from(self, INTEND);
}

void board_choose(board *self) {
    if (self->cursor.shown) run_from(self, CHOOSE);
}

void board_take_back(board *self) {
    run_from(self, TAKE_BACK);
}

int board_trace(const board *self, uint16_t route[CELLS]) {
    if (self->selected == NOWHERE || !self->cursor.shown) return 0;
    return find_route(&self->position, self->selected, self->cursor.cell, route);
}

void board_describe(const board *self, cell_kind kinds[CELLS]) {
    const position *now = &self->position;
    uint16_t route[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        kinds[cell] = now->balls[cell]          ? CELL_BALL
                      : intention_at(now, cell) ? CELL_INTENTION
                                                : CELL_EMPTY;
    }
    for (int i = board_trace(self, route) - 1; i > 0; i--) {
        if (kinds[route[i]] == CELL_EMPTY) kinds[route[i]] = CELL_TRACE;
    }
    if (self->selected != NOWHERE) kinds[self->selected] = CELL_SELECTED;
}
