#include "kit/path.h"

#include <stdlib.h>

enum { SIDES = 4 };

/// Returns how many there are.
static int list_neighbours(rp_path_grid grid, int cell, int neighbours[SIDES]) {
    int count = 0, column = cell % grid.columns;
    if (column > 0) neighbours[count++] = cell - 1;
    if (column < grid.columns - 1) neighbours[count++] = cell + 1;
    if (cell >= grid.columns) neighbours[count++] = cell - grid.columns;
    if (cell < grid.columns * (grid.rows - 1)) neighbours[count++] = cell + grid.columns;
    return count;
}

void rp_path_distances(rp_path_grid grid, int origin, uint16_t *distances) {
    uint16_t queue[RP_MAX_PATH_CELLS];
    if (grid.columns * grid.rows > RP_MAX_PATH_CELLS) abort();
    for (int cell = 0; cell < grid.columns * grid.rows; cell++) distances[cell] = RP_UNREACHABLE;
    distances[origin] = 0;
    queue[0] = (uint16_t)origin;
    for (int head = 0, tail = 1; head < tail; head++) {
        int neighbours[SIDES], count = list_neighbours(grid, queue[head], neighbours);
        for (int i = 0; i < count; i++) {
            int next = neighbours[i];
            if (grid.blocked[next] || distances[next] != RP_UNREACHABLE) continue;
            distances[next] = distances[queue[head]] + 1;
            queue[tail++] = (uint16_t)next;
        }
    }
}

static int squared_distance(rp_path_grid grid, int from, int to) {
    int across = from % grid.columns - to % grid.columns;
    int down = from / grid.columns - to / grid.columns;
    return across * across + down * down;
}

/// The neighbour with the fewest steps left, and of those the nearest to `to`; or -1.
static int best_step(rp_path_grid grid, const uint16_t *steps_left, int cell, int to) {
    int neighbours[SIDES], count = list_neighbours(grid, cell, neighbours), best = -1;
    for (int i = 0; i < count; i++) {
        int next = neighbours[i];
        if (steps_left[next] == RP_UNREACHABLE) continue;
        if (best < 0 || steps_left[next] < steps_left[best] ||
            (steps_left[next] == steps_left[best] &&
             squared_distance(grid, next, to) < squared_distance(grid, best, to))) {
            best = next;
        }
    }
    return best;
}

int rp_path_find(rp_path_grid grid, int from, int to, uint16_t *path) {
    uint16_t steps_left[RP_MAX_PATH_CELLS];
    if (grid.blocked[to] && to != from) return 0;
    rp_path_distances(grid, to, steps_left);
    int count = 0;
    for (int cell = from; cell >= 0; cell = best_step(grid, steps_left, cell, to)) {
        path[count++] = (uint16_t)cell;
        if (cell == to) return count;
    }
    return 0;
}
