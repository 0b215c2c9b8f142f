// A player's changes on their way to the server, and when a datagram is worth sending.
#pragma once

#include "core/log.h"
#include "online/connection.h"

typedef struct rp_outbox {
    uint8_t seating;
    rp_flow flow;
    rp_buffer unacknowledged;
    uint32_t last_change_tick;
    int ticks_since_sent;
    bool has_button;  ///< Among the unsent changes.
    bool owes_repeat; ///< The last datagram had a new button change, on a link that loses some.
    bool owes_answer;
    bool has_other_players; ///< Other seats are being played, which in lockstep means by the
                            ///< server's bots.
    bool lockstep;          ///< The server plays only the ticks that we confirm.
    rp_time opened_at, sent_at, stamped_at;
    rp_time grace, grace_sent_at; ///< What the server was last told.
} rp_outbox;

/// Adds the changes of one more tick, which may be none.
void rp_outbox_add(rp_outbox *outbox, const rp_layout *layout, const rp_change *changes, int count);

/// Takes an update's part in the streams, and appends the log's new bytes to `log`.
bool rp_outbox_take(rp_outbox *outbox, const rp_datagram *update, rp_time now, rp_buffer *log);

/// Sends if there is reason to. The caller sets the input's `stamp`, `tick` and `halted`.
void rp_outbox_send(rp_outbox *outbox, rp_connection *connection, rp_datagram input, rp_time now);
