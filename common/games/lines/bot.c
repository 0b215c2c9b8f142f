// The bot makes the move that most improves its prospects of a line, with a pointer that travels
// as a hand would. Each step is decided from the board as it is, so a late click is just repeated.
#include "bot.h"

#include "kit/path.h"
#include "lines.h"

#include <string.h>

enum {
    STEP_TICKS = 4,
    CLICK_TICKS = 4,
    AFTER_CLICK_TICKS = 12,
    FRESH_MOVES = 110, ///< It then grows careless, so that its games end.
};

/// The promise of five cells in a row: that of their commonest colour, less for balls in its way.
static int window_worth(const uint8_t *balls, int first, int stride) {
    static const int worth[LINE_LENGTH + 1] = {0, 4, 28, 130, 520, 6000};
    int counts[MAX_COLORS + 1] = {0}, most = 0;
    for (int i = 0; i < LINE_LENGTH; i++) {
        int color = balls[first + i * stride];
        if (++counts[color] > most && color) most = counts[color];
    }
    return worth[most] >> 2 * (LINE_LENGTH - counts[0] - most);
}

/// Of all the windows that hold `cell`.
static int prospects(const uint8_t *balls, int cell) {
    int sum = 0;
    for (int way = 0; way < RP_COUNT(line_directions); way++) {
        const rp_cell direction = line_directions[way];
        for (int back = 0; back < LINE_LENGTH; back++) {
            int first = cell_along(cell, direction, -back);
            if (first == NOWHERE || cell_along(first, direction, LINE_LENGTH - 1) == NOWHERE)
                continue;
            sum += window_worth(balls, first, direction.y * SIDE + direction.x);
        }
    }
    return sum;
}

static int gain_from_placing(uint8_t *balls, int cell, uint8_t color) {
    int before = prospects(balls, cell);
    balls[cell] = color;
    int after = prospects(balls, cell);
    balls[cell] = 0;
    return after - before;
}

static void plan_move(bot_memory *mind, const position *now) {
    const int carelessness = 12 + 30 * (int)rp_max(now->tally.moves - FRESH_MOVES, 0);
    uint8_t balls[CELLS];
    uint16_t distances[CELLS];
    int best = INT32_MIN;
    memcpy(balls, now->balls, sizeof balls);
    for (int from = 0; from < CELLS; from++) {
        const uint8_t color = balls[from];
        if (!color) continue;
        balls[from] = 0;
        const int loss = gain_from_placing(balls, from, color);
        rp_path_distances((rp_path_grid){balls, SIDE, SIDE}, from, distances);
        for (int to = 0; to < CELLS; to++) {
            if (to == from || distances[to] == RP_UNREACHABLE) continue;
            int worth = gain_from_placing(balls, to, color) - loss +
                        rp_random_below(&mind->random, carelessness);
            if (worth <= best) continue;
            best = worth;
            mind->from = from;
            mind->to = to;
        }
        balls[from] = color;
    }
    mind->planned_move = now->tally.moves + 1;
    mind->pause = rp_random_between(&mind->random, 8, 30);
}

static void reach_for(bot_memory *mind, int cell) {
    const rp_cell way = {rp_sign(cell % SIDE - mind->hand.x), rp_sign(cell / SIDE - mind->hand.y)};
    mind->hand.x += way.x;
    mind->hand.y += way.y;
    mind->pause = STEP_TICKS;
    if (way.x || way.y) return;
    mind->click = CLICK_TICKS;
    mind->pause = AFTER_CLICK_TICKS;
}

void lines_bot(const void *state, int seat, void *memory, rp_input *input) {
    const lines *world = state;
    const board *self = &world->boards[seat];
    bot_memory *mind = memory;
    if (board_is_full(self) || world->decided_at) return;
    if (!mind->planned_move) mind->random.state = ~self->position.random.state + (uint64_t)seat;

    if (mind->click) mind->click--;
    if (mind->pause) {
        mind->pause--;
    } else if (mind->planned_move != self->position.tally.moves + 1 ||
               self->clock.now - self->clock.refused <= AFTER_CLICK_TICKS ||
               !self->position.balls[mind->from] || self->position.balls[mind->to]) {
        plan_move(mind, &self->position);
    } else {
        reach_for(mind, self->selected == mind->from ? mind->to : mind->from);
    }
    rp_point(input, POINTER, mind->hand.x, mind->hand.y);
    rp_hold(input, SELECT, mind->click);
}
