#include "core/waiting.h"

#include <math.h>
#include <stdio.h>

/// A shorter silence is only the network's.
static const double stall_seconds = 3;

rp_waiting_notice rp_waiting_notice_of(const rp_waiting *waiting, const rp_playhead *head,
                                       double now) {
    rp_waiting_notice notice = {"", ""};
    if (!head->growing || head->position < head->length) return notice;
    const double still = now - (head->length > waiting->tick ? head->grew_at : waiting->moves_at);
    if (still >= stall_seconds) {
        snprintf(notice.title, sizeof notice.title, "Waiting for the players");
        snprintf(notice.text, sizeof notice.text, "Nothing has been played for %d:%02d.",
                 (int)still / 60, (int)still % 60);
    } else if (!head->length && waiting->delay_seconds) {
        const int left = (int)fmax(1, ceil(-still));
        snprintf(notice.title, sizeof notice.title, "Starts in %d:%02d", left / 60, left % 60);
        snprintf(notice.text, sizeof notice.text, "Spectators are kept %d s behind the players.",
                 waiting->delay_seconds);
    }
    return notice;
}
