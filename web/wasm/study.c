#include "exports.h"
#include "instance.h"

static bool require_replay(void) {
    return rp_web.timeline || rp_fail(&rp_web.error, "no replay has been fed");
}

const rp_bytes *rp_web_scores(void) {
    if (!rp_web.timeline) return rp_web_reply((rp_bytes){0});
    const rp_scores scores = rp_timeline_scores(rp_web.timeline);
    const size_t count = (size_t)scores.count * (1 + scores.seat_count);
    return rp_web_reply((rp_bytes){(const uint8_t *)scores.rows, count * sizeof *scores.rows});
}

bool rp_web_take_over(uint32_t tick, int seat, bool bots, uint64_t started_at) {
    char name[RP_NAME_SIZE] = "";
    const rp_takeover takeover = {tick, seat, bots, name, started_at};
    return require_replay() && rp_web_read_name(rp_buffer_bytes(&rp_web.inbox), name) &&
           rp_offline_take_over(&rp_web.offline, rp_web.timeline, &takeover, &rp_web.error);
}

void rp_web_end_takeover(void) {
    rp_offline_free(&rp_web.offline);
}

static void forget_ghost(void) {
    if (rp_web.ghost != rp_web.timeline) rp_timeline_close(rp_web.ghost);
    rp_web.ghost = NULL;
}

bool rp_web_ghost(int seat) {
    forget_ghost();
    if (seat == -1) return true;
    if (!require_replay()) return false;
    const rp_bytes file = rp_buffer_bytes(&rp_web.inbox);
    rp_web.ghost =
        file.size ? rp_timeline_open(&reprise_game, file, 0, &rp_web.error) : rp_web.timeline;
    rp_web.ghost_seat = seat;
    if (rp_web.ghost && !rp_timeline_require_seat(rp_web.ghost, seat, &rp_web.error)) {
        forget_ghost();
    }
    return rp_web.ghost;
}
