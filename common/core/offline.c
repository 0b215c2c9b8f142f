#include "core/offline.h"

#include <assert.h>
#include <string.h>

static bool is_person(const rp_offline *offline, int seat) {
    const rp_player *player = &offline->recording.match.players[seat];
    return offline->solo ? seat == 0 : player->name[0] && !player->bot;
}

bool rp_offline_step(rp_offline *offline) {
    const rp_match *match = &offline->recording.match;
    assert(match->state);
    for (int seat = 0, person = 0; seat < match->layout.seat_count; seat++) {
        rp_input input = is_person(offline, seat) && person < RP_MAX_PEOPLE
                             ? rp_latch_take(&offline->latches[person++])
                             : rp_bot_play(&offline->bots[seat], match, seat);
        rp_recording_set_input(&offline->recording, seat, &input);
    }
    offline->previous = rp_match_copy_state(match, offline->previous);
    return rp_recording_step(&offline->recording);
}

rp_view rp_offline_view(const rp_offline *offline, const char *names[RP_MAX_SEATS]) {
    rp_view view = rp_match_view(&offline->recording.match, names);
    view.role = RP_ROLE_PLAYER;
    if (offline->previous) view.previous = offline->previous;
    for (int seat = 0, people = 0; seat < view.seat_count; seat++) {
        if (is_person(offline, seat)) view.follow = people++ ? RP_FOLLOW_ALL : seat;
    }
    return view;
}

void rp_offline_free(rp_offline *offline) {
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&offline->bots[seat]);
    rp_recording_free(&offline->recording);
    free(offline->previous);
    memset(offline, 0, sizeof *offline);
}
