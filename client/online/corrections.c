#include "online/corrections.h"

/// Short enough that one a tick, at 60 Hz, has faded before its place is needed.
static const rp_time fade = 120 * RP_MILLISECOND;

void rp_corrections_begin(rp_corrections *corrections, const rp_match *predicted) {
    void **copy = &corrections->kept[corrections->next].before;
    *copy = rp_match_copy_state(predicted, *copy);
}

void rp_corrections_end(rp_corrections *corrections, const rp_match *predicted, rp_time now) {
    void **copy = &corrections->kept[corrections->next].after;
    *copy = rp_match_copy_state(predicted, *copy);
    corrections->kept[corrections->next].made_at = now;
    corrections->next = (corrections->next + 1) % RP_MAX_CORRECTIONS;
}

void rp_corrections_show(const rp_corrections *corrections, rp_time now, rp_view *view) {
    for (int i = 0; i < RP_MAX_CORRECTIONS; i++) {
        rp_time age = rp_max(0, now - corrections->kept[i].made_at);
        if (!corrections->kept[i].after || age >= fade) continue;
        view->corrections[view->correction_count++] = (rp_correction){
            corrections->kept[i].before, corrections->kept[i].after, 1 - (float)age / (float)fade};
    }
}

void rp_corrections_free(rp_corrections *corrections) {
    for (int i = 0; i < RP_MAX_CORRECTIONS; i++) {
        free(corrections->kept[i].before);
        free(corrections->kept[i].after);
    }
    *corrections = (rp_corrections){0};
}
