#include "kit/path.h"
#include "support/testing.h"

#include <reprise/random.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_SIDE = 14, MAX_CELLS = MAX_SIDE * MAX_SIDE };

static int steps_apart(rp_path_grid grid, int a, int b) {
    return abs(a % grid.columns - b % grid.columns) + abs(a / grid.columns - b / grid.columns);
}

/// The cells on a shortest path, by a search that spreads one ring at a time; 0 if there is none.
static int plain_search(rp_path_grid grid, int from, int to) {
    const int cells = grid.columns * grid.rows;
    int ring[MAX_CELLS] = {0};
    ring[from] = 1;
    for (int length = 1; length < cells; length++) {
        for (int cell = 0; cell < cells; cell++) {
            for (int next = 0; ring[cell] == length && next < cells; next++) {
                if (ring[next] || grid.blocked[next] || steps_apart(grid, cell, next) != 1)
                    continue;
                ring[next] = length + 1;
            }
        }
    }
    return ring[to];
}

static void a_path_is_free_unbroken_and_as_short_as_a_plain_search_finds(void **state) {
    (void)state;
    rp_random random = {1};
    int found = 0;
    for (int round = 0; round < 3000; round++) {
        uint8_t blocked[MAX_CELLS] = {0};
        uint16_t path[MAX_CELLS];
        const rp_path_grid grid = {blocked, 1 + round % MAX_SIDE, 1 + round / 7 % MAX_SIDE};
        const int cells = grid.columns * grid.rows;
        for (int i = 0; i < cells; i++) blocked[i] = rp_random_below(&random, 10) < round % 5;
        const int from = rp_random_below(&random, cells), to = rp_random_below(&random, cells);

        const int length = rp_path_find(grid, from, to, path);
        assert_int_equal(length, plain_search(grid, from, to));
        if (!length) continue;
        found++;
        assert_true(path[0] == from && path[length - 1] == to);
        for (int i = 1; i < length; i++) {
            assert_true(!blocked[path[i]] && steps_apart(grid, path[i - 1], path[i]) == 1);
        }
    }
    assert_in_range(found, 1000, 2900);
}

static void a_path_in_the_open_heads_straight_for_its_target(void **state) {
    (void)state;
    const uint8_t open[16] = {0};
    const uint16_t diagonal[] = {0, 1, 5, 6, 10, 11, 15};
    uint16_t path[16];
    assert_int_equal(rp_path_find((rp_path_grid){open, 4, 4}, 0, 15, path), RP_COUNT(diagonal));
    assert_memory_equal(path, diagonal, sizeof diagonal);
}

static void a_grid_past_the_limit_aborts_before_it_overruns(void **state) {
    (void)state;
    static uint8_t open[65 * 64];
    static uint16_t path[65 * 64];
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        _exit(rp_path_find((rp_path_grid){open, 65, 64}, 0, 1, path));
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_free_unbroken_and_as_short_as_a_plain_search_finds),
        cmocka_unit_test(a_path_in_the_open_heads_straight_for_its_target),
        cmocka_unit_test(a_grid_past_the_limit_aborts_before_it_overruns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
