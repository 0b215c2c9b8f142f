// The Plackett-Luce model of Weng and Lin, "A Bayesian Approximation Method for Online Ranking"
// (2011), with OpenSkill's default constants.
#pragma once

/// A normal distribution: how good a player is thought to be, and how unsure that is.
typedef struct rp_skill {
    double mu, sigma;
} rp_skill;

#define RP_FIRST_SKILL ((rp_skill){25, 25.0 / 3})

/// The one figure that is shown, before rounding. It rises with mu, and as sigma falls.
double rp_skill_rating(rp_skill skill);

typedef struct rp_contestant {
    rp_skill skill;
    int side;  ///< Below the number of contestants. Teammates have the same.
    int place; ///< The side's. Lower is better, and equal is a tie.
} rp_contestant;

/// Replaces the skills of a match's contestants, up to RP_MAX_SEATS, with those after it.
void rp_skills_update(rp_contestant *contestants, int count);
