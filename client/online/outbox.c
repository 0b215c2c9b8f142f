#include "online/outbox.h"

static const rp_time grace_interval = 2 * RP_SECOND, grace_step = 50 * RP_MILLISECOND;
static const rp_time slowest_acknowledgement =
    RP_HEARTBEAT + 50 * RP_MILLISECOND; ///< Plus a round trip.
/// A stamp and its echo take 8 bytes, and a few a second are enough to keep the clock.
static const rp_time stamp_interval = 130 * RP_MILLISECOND;
// At first, frequent datagrams set the clock.
static const rp_time settling = 600 * RP_MILLISECOND, settling_interval = 60 * RP_MILLISECOND;

enum { TICKS_BETWEEN_AXIS_DATAGRAMS = 2, MAX_DATAGRAMS_AT_ONCE = 4 };

void rp_outbox_add(rp_outbox *outbox, const rp_layout *layout, const rp_change *changes,
                   int count) {
    for (int i = 0; i < count; i++) {
        rp_log_write_change(&outbox->unacknowledged, layout, &outbox->last_change_tick, changes[i]);
        outbox->has_button |= !(layout->valued_controls >> changes[i].control & 1);
    }
    outbox->ticks_since_sent++;
}

static size_t stream_size(const rp_outbox *outbox) {
    return outbox->flow.acknowledged + outbox->unacknowledged.size;
}

bool rp_outbox_take(rp_outbox *outbox, const rp_datagram *update, rp_time now, rp_buffer *log) {
    rp_flow *flow = &outbox->flow;
    const rp_flow before = *flow;
    if (!rp_flow_take(flow, &update->segment, stream_size(outbox), now, log)) return false;
    rp_buffer_remove(&outbox->unacknowledged, 0, flow->acknowledged - before.acknowledged);
    outbox->owes_answer |= update->wants_answer || flow->missed || flow->sent < before.sent;
    outbox->owes_answer |= update->lockstep && !outbox->lockstep;
    outbox->lockstep = update->lockstep;
    return true;
}

static bool is_due(const rp_outbox *outbox, rp_connection *connection, bool halted, rp_time now) {
    const rp_time quiet = now - outbox->sent_at;
    const bool has_unsent = outbox->flow.sent < stream_size(outbox);
    if (outbox->owes_answer || outbox->has_button) return true;
    if (rp_connection_is_probing(connection) && quiet >= settling_interval / 2) return true;
    // One that can no longer hear the server falls silent, and so is marked away.
    if (halted) return connection->heard_at > outbox->sent_at && quiet >= settling_interval;
    if (quiet >= (outbox->lockstep ? RP_HEARTBEAT : RP_KEEPALIVE)) return true;
    // The server's bots move only as we confirm, so they would jerk if that were seldom.
    const int most_ticks = outbox->has_other_players ? 2 : RP_HEARTBEAT_TICKS;
    if (outbox->lockstep && outbox->ticks_since_sent >= most_ticks) return true;
    if (has_unsent && outbox->ticks_since_sent >= TICKS_BETWEEN_AXIS_DATAGRAMS) return true;
    if (now - outbox->opened_at < settling && quiet >= settling_interval) return true;
    if (!outbox->unacknowledged.size) return false;
    if (outbox->owes_repeat && outbox->ticks_since_sent) return true;
    if (quiet < connection->round_trip + slowest_acknowledgement) return false;
    rp_connection_note_loss(connection, now);
    return true;
}

void rp_outbox_send(rp_outbox *outbox, rp_connection *connection, rp_datagram input, rp_time now) {
    if (!is_due(outbox, connection, input.halted, now)) return;
    input.type = RP_DATAGRAM_INPUT;
    input.seating = outbox->seating;
    const bool is_settling = now - outbox->opened_at < settling;
    input.has_stamp = input.halted || is_settling || now - outbox->stamped_at >= stamp_interval;
    if (input.has_stamp) outbox->stamped_at = now;
    input.wants_answer = rp_connection_is_probing(connection);
    const rp_time grace = rp_connection_grace(connection);
    if (now - outbox->grace_sent_at >= grace_interval || is_settling ||
        grace > outbox->grace + grace_step) {
        input.delay_ms = (uint32_t)(grace / RP_MILLISECOND + 1);
        outbox->grace = grace;
        outbox->grace_sent_at = now;
    }
    int sent = 0;
    do {
        input.segment = rp_flow_next(&outbox->flow, rp_buffer_bytes(&outbox->unacknowledged));
        input.confirms = outbox->lockstep && outbox->flow.sent == stream_size(outbox);
        rp_connection_send_datagram(connection, &input, now);
    } while (outbox->flow.sent < stream_size(outbox) && ++sent < MAX_DATAGRAMS_AT_ONCE);
    outbox->owes_repeat = outbox->has_button && now < connection->lossy_until;
    outbox->has_button = outbox->owes_answer = false;
    outbox->ticks_since_sent = 0;
    outbox->sent_at = now;
}
