// A note of the room that the player is in, so that the program can go back to it after a crash.
// The window that is in the room keeps the note fresh and locked, and removes it on leaving.
#pragma once

#include "managers/model.h"

typedef struct rp_held_seat {
    const rp_game *game;
    char server[RP_TEXT_SIZE], code[RP_ROOM_CODE_SIZE];
    int people;
    char names[RP_MAX_PEOPLE][RP_NAME_SIZE];
} rp_held_seat;

/// Finds a recent note that no window has, of a game that is installed.
bool rp_held_seat_find(const rp_library *library, rp_held_seat *seat);
void rp_held_seat_forget(void);

/// Observes ONLINE_STATUS, on a thread of its own so that the disk cannot delay a tick.
void rp_add_held_seat_writer(rp_bus *bus, rp_online_session *session);
