// Prints the bits of sums of products, in the shape that gcc's vectoriser fuses even under
// -ffp-contract=off: a rotation, which adds in one lane and subtracts in the next.
#include <stdio.h>

enum { COUNT = 64 };

typedef struct point {
    double x, y;
} point;

__attribute__((noinline)) static void rotate(point *restrict points, const point *restrict turns) {
    for (int i = 0; i < COUNT; i++) {
        point p = points[i], turn = turns[i];
        points[i] = (point){p.x * turn.x - p.y * turn.y, p.x * turn.y + p.y * turn.x};
    }
}

int main(void) {
    point points[COUNT], turns[COUNT];
    for (int i = 0; i < COUNT; i++) {
        points[i] = (point){1.0 / (i + 3), 1.0 / (i + 7)};
        turns[i] = (point){1 - 1.0 / (i + 11), 1.0 / (i + 13)};
    }
    rotate(points, turns);
    for (int i = 0; i < COUNT; i++) printf("%a %a\n", points[i].x, points[i].y);
    return 0;
}
