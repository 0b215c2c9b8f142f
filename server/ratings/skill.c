#include "ratings/skill.h"

#include "model/rating.h"

#include <math.h>

static const double beta = 25.0 / 6;  ///< How much one performance strays from a player's skill.
static const double tau = 25.0 / 300; ///< How much a skill may drift between two matches.
static const double kappa = 1e-4;     ///< The least share of a variance that a match leaves.

typedef struct team {
    int place;
    int tied;            ///< How many teams have its place.
    double mu, variance; ///< The sums of its players'.
    double strength;
    double field;        ///< The strength of the teams that placed no better, itself included.
    double omega, delta; ///< What it gains in mu, and the share of its variance that it loses.
} team;

double rp_skill_rating(rp_skill skill) {
    return RP_FIRST_RATING + 40 * (skill.mu - 3 * skill.sigma);
}

/// Each place is taken as a draw by strength from the teams that are left. `scale` is the paper's
/// c.
static void find_changes(team *teams, int count, double scale) {
    for (team *self = teams; self < teams + count; self++) self->strength = exp(self->mu / scale);
    for (team *self = teams; self < teams + count; self++) {
        for (const team *other = teams; other < teams + count; other++) {
            if (other->place >= self->place) self->field += other->strength;
            self->tied += other->place == self->place;
        }
    }
    for (team *self = teams; self < teams + count; self++) {
        for (const team *drawn = teams; drawn < teams + count; drawn++) {
            if (drawn->place > self->place) continue;
            const double chance = self->strength / drawn->field;
            self->omega += ((drawn == self) - chance) / drawn->tied;
            self->delta += chance * (1 - chance) / drawn->tied;
        }
        const double gamma = sqrt(self->variance) / scale;
        self->omega *= self->variance / scale;
        self->delta *= gamma * self->variance / (scale * scale);
    }
}

static double variance_of(rp_skill skill) {
    return skill.sigma * skill.sigma + tau * tau;
}

void rp_skills_update(rp_contestant *contestants, int count) {
    team teams[RP_MAX_SEATS], *team_of_side[RP_MAX_SEATS];
    int team_count = 0;
    double total_variance = 0;
    for (int side = 0; side < count; side++) team_of_side[side] = NULL;
    for (const rp_contestant *next = contestants; next < contestants + count; next++) {
        team **own = &team_of_side[next->side];
        if (!*own) {
            *own = &teams[team_count++];
            **own = (team){.place = next->place};
        }
        (*own)->mu += next->skill.mu;
        (*own)->variance += variance_of(next->skill);
        total_variance += variance_of(next->skill);
    }
    find_changes(teams, team_count, sqrt(total_variance + team_count * beta * beta));
    for (rp_contestant *next = contestants; next < contestants + count; next++) {
        const team *own = team_of_side[next->side];
        const double variance = variance_of(next->skill), share = variance / own->variance;
        next->skill.mu += share * own->omega;
        next->skill.sigma = sqrt(variance * fmax(1 - share * own->delta, kappa));
    }
}
