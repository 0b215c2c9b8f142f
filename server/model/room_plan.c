#include "model/room_plan.h"

#include "net/message.h"

static void wire_entrant(rp_wire *wire, rp_entrant *entrant) {
    RP_WIRE_ENUM(wire, &entrant->by, RP_BY_EITHER);
    rp_wire_text(wire, entrant->name, sizeof entrant->name);
    rp_wire_raw(wire, entrant->key, sizeof entrant->key);
    rp_wire_bool(wire, &entrant->has_come);
    rp_wire_int(wire, &entrant->wins, RP_MAX_BEST_OF);
    rp_wire_bool(wire, &entrant->won_last);
    rp_wire_i32(wire, &entrant->team);
}

void rp_wire_room_plan(rp_wire *wire, rp_room_plan *plan) {
    rp_wire_text(wire, plan->event, sizeof plan->event);
    rp_wire_int(wire, &plan->best_of, RP_MAX_BEST_OF);
    rp_wire_int(wire, &plan->idle_seconds, RP_MAX_IDLE_SECONDS);
    wire_entrant(wire, &plan->organiser);
    int count = rp_entrant_count(plan);
    rp_wire_int(wire, &count, RP_MAX_SEATS);
    for (int i = 0; i < count && wire->status == RP_WIRE_OK; i++) {
        if (!wire->output) rp_buffer_append(&plan->entrants, &(rp_entrant){0}, sizeof(rp_entrant));
        wire_entrant(wire, rp_entrant_at(plan, i));
    }
    rp_wire_int(wire, &plan->played, RP_MAX_BEST_OF);
    rp_wire_text(wire, plan->last_match, sizeof plan->last_match);
    rp_wire_bool(wire, &plan->series_over);
    rp_wire_bool(wire, &plan->closed);
    rp_wire_u64(wire, &plan->empty_since);
}

void rp_wire_new_room(rp_wire *wire, rp_new_room *room) {
    rp_wire_text(wire, room->code, sizeof room->code);
    rp_wire_text(wire, room->caster, sizeof room->caster);
    rp_wire_room_settings(wire, &room->settings);
    rp_wire_room_plan(wire, &room->plan);
}
