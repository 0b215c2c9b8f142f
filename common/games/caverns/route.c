#include "route.h"

// In tiles.
enum { JUMP_RISE = 3, SPRING_RISE = 7, WIDEST_LEAP = 4 };
// Roughly in ticks.
enum { STEP_COST = 8, CLIMB_COST = 11, LEAP_COST = 10, RISE_COST = 6, DROP_COST = 3 };

enum { UNSEEN = 0, NO_GOAL = 0 };

/// Dijkstra's search. Its frontier is a few dozen cells, so a list does for a queue.
typedef struct search {
    const rp_terrain *terrain;
    const ban *bans;
    waypoint here;
    int frontier_size;
    uint16_t frontier[MAX_LEVEL_CELLS];
    uint16_t cost[MAX_LEVEL_CELLS], previous[MAX_LEVEL_CELLS];
    uint8_t move[MAX_LEVEL_CELLS];
    uint8_t goal[MAX_LEVEL_CELLS]; ///< A fixture's index plus 1.
} search;

static int index_of(const search *self, int column, int row) {
    return row * self->terrain->columns + column;
}

static waypoint waypoint_at(const search *self, int index) {
    return (waypoint){(uint8_t)(index % self->terrain->columns),
                      (uint8_t)(index / self->terrain->columns), self->move[index]};
}

static bool has(const search *self, int column, int row, unsigned flags) {
    return rp_terrain_cell(self->terrain, column, row) & flags;
}

static bool is_open(const search *self, int column, int row) {
    return !has(self, column, row, RP_TERRAIN_SOLID | HARMFUL | self->terrain->walls);
}

static bool has_floor(const search *self, int column, int row) {
    return has(self, column, row + 1, RP_TERRAIN_SOLID | RP_TERRAIN_ONE_WAY | self->terrain->walls);
}

/// The row where a fall ends, or -1 if it ends badly.
static int landing_row(const search *self, int column, int row) {
    while (is_open(self, column, row) && !has_floor(self, column, row)) row++;
    return is_open(self, column, row) ? row : -1;
}

static void offer(search *self, int column, int row, int move, int price) {
    if (row < 0) return;
    int from = index_of(self, self->here.column, self->here.row), to = index_of(self, column, row);
    int cost = self->cost[from] + price;
    if (self->cost[to] != UNSEEN && self->cost[to] <= cost) return;
    for (int i = 0; move == LEAP && i < MAX_BANS; i++) {
        const ban *each = &self->bans[i];
        if (same_place(each->from, self->here) && each->to.column == column &&
            each->to.row == row) {
            return;
        }
    }
    if (self->cost[to] == UNSEEN) self->frontier[self->frontier_size++] = (uint16_t)to;
    self->cost[to] = (uint16_t)cost;
    self->previous[to] = (uint16_t)from;
    self->move[to] = (uint8_t)move;
}

/// A leap is taken as straight up, straight across and straight down, which a real arc fits under.
static void offer_leaps(search *self, int highest) {
    int column = self->here.column, row = self->here.row;
    for (int rise = 1; rise <= highest && is_open(self, column, row - rise); rise++) {
        int peak = row - rise, price = LEAP_COST + rise * RISE_COST;
        if (has_floor(self, column, peak)) offer(self, column, peak, LEAP, price + RISE_COST);
        for (int side = -1; side <= 1; side += 2) {
            for (int far = 1; far <= WIDEST_LEAP && is_open(self, column + side * far, peak);
                 far++) {
                int landing = landing_row(self, column + side * far, peak);
                bool beyond_reach = far == WIDEST_LEAP && (rise == 1 || row - landing == highest);
                if (landing < 0 || beyond_reach) continue;
                offer(self, column + side * far, landing, LEAP,
                      price + far * STEP_COST + (landing - peak) * DROP_COST);
            }
        }
    }
}

static void offer_moves(search *self) {
    int column = self->here.column, row = self->here.row;
    if (has(self, column, row, SPRINGY)) {
        offer_leaps(self, SPRING_RISE);
        return;
    }
    if (has(self, column, row, CLIMBABLE) && is_open(self, column, row - 1)) {
        offer(self, column, row - 1, CLIMB, CLIMB_COST);
    }
    if (has(self, column, row + 1, CLIMBABLE)) {
        offer(self, column, row + 1, CLIMB, CLIMB_COST);
    } else if (has(self, column, row + 1, RP_TERRAIN_ONE_WAY)) {
        int landing = landing_row(self, column, row + 1);
        offer(self, column, landing, SINK, LEAP_COST + (landing - row) * DROP_COST);
    }
    for (int side = -1; side <= 1; side += 2) {
        int landing = landing_row(self, column + side, row);
        offer(self, column + side, landing, STEP, STEP_COST + (landing - row) * DROP_COST);
    }
    if (has_floor(self, column, row)) offer_leaps(self, JUMP_RISE);
}

/// Marks the floor under each goal that a jump from there reaches.
static void mark_goals(search *self, const rp_stage *stage, uint64_t goals) {
    const cavern *world = stage->state;
    for (int i = 0; i < world->fixture_count; i++) {
        if (!(goals >> i & 1)) continue;
        rp_aabb box = rp_entity_object(stage->level, &world->fixtures[i])->box;
        int column = rp_cell_at(box.x + box.width / 2, TILE);
        int row = rp_cell_at(box.y + box.height / 2, TILE), below = landing_row(self, column, row);
        if (below < 0 || below - row > JUMP_RISE) continue;
        self->goal[index_of(self, column, below)] = (uint8_t)(i + 1);
    }
}

static int take_cheapest(search *self) {
    int best = 0;
    for (int i = 1; i < self->frontier_size; i++) {
        if (self->cost[self->frontier[i]] < self->cost[self->frontier[best]]) best = i;
    }
    int index = self->frontier[best];
    self->frontier[best] = self->frontier[--self->frontier_size];
    return index;
}

static void trace_back(const search *self, int start, int end, route *found) {
    int length = 1;
    for (int index = end; index != start; index = self->previous[index]) length++;
    found->length = (int)rp_min(length, MAX_ROUTE);
    found->goal = length > MAX_ROUTE ? -1 : self->goal[end] - 1;
    for (int index = end; length-- > 0; index = self->previous[index]) {
        if (length < MAX_ROUTE) found->points[length] = waypoint_at(self, index);
    }
}

bool find_route(const rp_stage *stage, waypoint start, uint64_t goals, const ban bans[MAX_BANS],
                route *found) {
    const rp_terrain *terrain = &stage->terrain;
    if (!goals || terrain->columns * terrain->rows > MAX_LEVEL_CELLS ||
        rp_max(terrain->columns, terrain->rows) > UINT8_MAX) {
        return false;
    }
    search self = {terrain, bans};
    mark_goals(&self, stage, goals);
    int first = index_of(&self, start.column, start.row);
    self.cost[first] = 1;
    self.frontier[self.frontier_size++] = (uint16_t)first;
    while (self.frontier_size) {
        int index = take_cheapest(&self);
        if (self.goal[index] != NO_GOAL) {
            trace_back(&self, first, index, found);
            return true;
        }
        self.here = waypoint_at(&self, index);
        offer_moves(&self);
    }
    return false;
}
