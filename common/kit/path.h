// Shortest paths on a grid, by steps up, down, left and right. Cells are numbered row by row.
#pragma once

#include <stdint.h>

enum { RP_MAX_PATH_CELLS = 4096, RP_UNREACHABLE = UINT16_MAX };

typedef struct rp_path_grid {
    const uint8_t *blocked; ///< By cell; 0 is free.
    int columns, rows;      ///< At most RP_MAX_PATH_CELLS cells in all, or it aborts.
} rp_path_grid;

/// Fills in each cell's steps from `origin`, or RP_UNREACHABLE. `origin` itself may be blocked.
void rp_path_distances(rp_path_grid grid, int origin, uint16_t *distances);

/// Lists the cells of a shortest path, both ends included, and returns how many, or 0 if there is
/// no path. Where it has a choice, it steps toward `to`. `from` may be blocked, as by the piece
/// that is to move. `path` needs room for every cell of the grid.
int rp_path_find(rp_path_grid grid, int from, int to, uint16_t *path);
