// Trigonometry that gives the same bits on every platform, which the C library's does not. It uses
// only + - * and /, which IEEE 754 defines exactly. Angles are in radians.
#pragma once

#include "fixed.h"

#define RP_PI 3.141592653589793

/// The sine of `angle` plus some quarter turns. An angle beyond ±1e15, or NaN, counts as 0.
static inline double rp_sin_turned(double angle, int quarters) {
    if (!(angle > -1e15 && angle < 1e15)) angle = 0;
    int64_t whole = (int64_t)(angle * (2 / RP_PI) + (angle < 0 ? -0.5 : 0.5));
    // π/2 in two parts, the first so short that its product is exact.
    double rest =
        angle - (double)whole * 1.5707963267341256 - (double)whole * 6.077100506506192e-11;
    int quadrant = (int)((whole + quarters) & 3);
    // The Taylor series of the sine or the cosine, from its last term.
    double sum = 1;
    for (int power = quadrant % 2 ? 16 : 17; power > 1; power -= 2) {
        sum = 1 - sum * (rest * rest / (power * (power - 1)));
    }
    if (quadrant % 2 == 0) sum *= rest;
    return quadrant < 2 ? sum : 0 - sum;
}

/// Within 1e-15 for angles up to a million.
static inline double rp_sin(double angle) {
    return rp_sin_turned(angle, 0);
}

static inline double rp_cos(double angle) {
    return rp_sin_turned(angle, 1);
}

/// The angle of (x, y) from the x axis, from -π to π, within 1e-15. Of (0, 0) it is 0.
static inline double rp_atan2(double y, double x) {
    const double root_3 = 1.7320508075688772;
    double across = x < 0 ? -x : x, up = y < 0 ? -y : y;
    if (!(across > 0 || up > 0)) return 0;
    double slope = up > across ? across / up : up / across;
    // The series is quick only below 15°, so a steeper slope is turned back by 30°.
    int turned = slope > 2 - root_3;
    if (turned) slope = (slope * root_3 - 1) / (slope + root_3);
    double sum = 0;
    for (int power = 27; power > 0; power -= 2) sum = 1.0 / power - sum * (slope * slope);
    double angle = turned * (RP_PI / 6) + sum * slope;
    if (up > across) angle = RP_PI / 2 - angle;
    if (x < 0) angle = RP_PI - angle;
    return y < 0 ? -angle : angle;
}

// The same in fixed point, rounded to the nearest.

static inline rp_fixed rp_fixed_nearest(double value) {
    return (rp_fixed)(value * RP_FIXED_ONE + (value < 0 ? -0.5 : 0.5));
}

static inline rp_fixed rp_fixed_sin(rp_fixed angle) {
    return rp_fixed_nearest(rp_sin((double)angle / RP_FIXED_ONE));
}

static inline rp_fixed rp_fixed_cos(rp_fixed angle) {
    return rp_fixed_nearest(rp_cos((double)angle / RP_FIXED_ONE));
}

static inline rp_fixed rp_fixed_atan2(rp_fixed y, rp_fixed x) {
    return rp_fixed_nearest(rp_atan2((double)y, (double)x));
}
