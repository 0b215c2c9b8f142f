#include "position.h"

#include "kit/path.h"

#include <string.h>

const rp_cell line_directions[4] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};

static int run_length(const uint8_t balls[CELLS], int first, rp_cell direction) {
    for (int length = 1;; length++) {
        int next = cell_along(first, direction, length);
        if (next == NOWHERE || balls[next] != balls[first]) return length;
    }
}

int find_lines(const uint8_t balls[CELLS], bool in_line[CELLS]) {
    int count = 0;
    memset(in_line, 0, CELLS * sizeof *in_line);
    for (int first = 0; first < CELLS; first++) {
        for (int way = 0; balls[first] && way < RP_COUNT(line_directions); way++) {
            int length = run_length(balls, first, line_directions[way]);
            for (int i = 0; length >= LINE_LENGTH && i < length; i++) {
                int cell = cell_along(first, line_directions[way], i);
                count += !in_line[cell];
                in_line[cell] = true;
            }
        }
    }
    return count;
}

int points_for(int cleared) {
    int extra = cleared - LINE_LENGTH;
    return cleared + extra * (extra + 3) / 2;
}

int count_balls(const position *now) {
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) count += now->balls[cell] != 0;
    return count;
}

int intention_at(const position *now, int cell) {
    for (int i = 0; i < INTENTIONS; i++) {
        if (now->intentions[i].color && now->intentions[i].cell == cell) {
            return now->intentions[i].color;
        }
    }
    return 0;
}

int find_route(const position *now, int from, int to, uint16_t route[CELLS]) {
    return rp_path_find((rp_path_grid){now->balls, SIDE, SIDE}, from, to, route);
}
