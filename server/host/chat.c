// Chat goes to a room's members and nowhere else: not to its replay, its spectators or the log.
#include "host/state.h"

#include <string.h>
#include <utf8proc.h>

/// Five lines at once, and then one every two seconds.
static const rp_time line_cost = 2 * RP_SECOND, allowance = 5 * line_cost;

/// Leaves out what a terminal or a layout would act on: control characters, line breaks and changes
/// of direction. Stops at a byte that is not UTF-8.
static void copy_printable(char text[RP_CHAT_SIZE], const char *typed) {
    enum { NON_JOINER = 0x200c, JOINER = 0x200d };
    size_t size = 0;
    utf8proc_int32_t point;
    for (utf8proc_ssize_t step; *typed; typed += step) {
        step = utf8proc_iterate((const utf8proc_uint8_t *)typed, -1, &point);
        if (step < 0 || size + (size_t)step >= RP_CHAT_SIZE) break;
        const bool is_control = utf8proc_category(point) >= UTF8PROC_CATEGORY_ZL;
        if ((is_control && point != JOINER && point != NON_JOINER) || (point == ' ' && !size))
            continue;
        memcpy(text + size, typed, (size_t)step);
        size += (size_t)step;
    }
    text[size] = '\0';
}

void rp_chat_notify(rp_host *host, rp_peer *peer, const char *text) {
    rp_message notice = {RP_CHAT, .chat.kind = RP_CHAT_NOTICE};
    copy_printable(notice.chat.text, text);
    rp_peer_send(host, peer, &notice);
}

void rp_chat_say(rp_host *host, rp_peer *peer, const char *typed) {
    const rp_room *room = peer->room;
    rp_message line = {RP_CHAT, .chat.kind = RP_CHAT_PLAYER};
    copy_printable(line.chat.text, typed);
    if (!room || !line.chat.text[0]) return;
    const rp_time spent_until = rp_max(peer->chat_spent_until, host->now) + line_cost;
    if (spent_until - host->now > allowance) {
        rp_chat_notify(host, peer, "you are chatting too fast; that line was not sent");
        return;
    }
    peer->chat_spent_until = spent_until;
    const rp_seat *seat = peer == room->organiser.peer ? &room->organiser : room->seats;
    while (seat->peer != peer) seat++;
    memcpy(line.chat.name, seat->player.name, sizeof line.chat.name);
    for (int i = 0; i < rp_member_count(room); i++)
        rp_peer_send(host, rp_member_at(room, i), &line);
}

void rp_host_announce(rp_host *host, const char *text) {
    rp_message line = {RP_CHAT, .chat.kind = RP_CHAT_ANNOUNCEMENT};
    copy_printable(line.chat.text, text);
    for (int link = 0; link < host->link_limit; link++) {
        rp_peer *peer = host->peers[link];
        if (peer && peer->stage == RP_LOGGED_IN) rp_peer_send(host, peer, &line);
    }
}
