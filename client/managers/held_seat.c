#include "managers/held_seat.h"

#include <time.h>

/// A server holds a seat for a minute, but for longer if it was down too.
enum { RECENT_SECONDS = 5 * 60, MAX_FILE_SIZE = 1 << 16 };

static const char file_name[] = "seat";
static const rp_time refresh_interval = 30 * RP_SECOND;

static void wire_seat(rp_wire *wire, rp_held_seat *seat, rp_rules *rules) {
    rp_wire_text(wire, seat->server, sizeof seat->server);
    rp_wire_text(wire, seat->code, sizeof seat->code);
    rp_wire_text(wire, rules->game, sizeof rules->game);
    rp_wire_u32(wire, &rules->version);
    for (int i = 0; i < RP_MAX_PEOPLE; i++) rp_wire_text(wire, seat->names[i], RP_NAME_SIZE);
}

bool rp_held_seat_find(const rp_library *library, rp_held_seat *seat) {
    rp_path path;
    rp_error unused;
    rp_buffer note = {0};
    rp_rules rules = {0};
    *seat = (rp_held_seat){0};
    if (rp_data_path(file_name, &path, &unused) &&
        time(NULL) - rp_file_status_of(path.text).written_at < RECENT_SECONDS &&
        !rp_file_is_locked_by_another(path.text)) {
        rp_file_read(path.text, MAX_FILE_SIZE, &note, &unused);
    }
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&note));
    wire_seat(&wire, seat, &rules);
    const rp_module *module = rp_wire_finished(&wire)
                                  ? rp_library_find(library, rules.game, rules.version, &unused)
                                  : NULL;
    rp_buffer_free(&note);
    while (seat->people < RP_MAX_PEOPLE && seat->names[seat->people][0]) seat->people++;
    seat->game = module ? module->game : NULL;
    return module && seat->people;
}

void rp_held_seat_forget(void) {
    rp_path path;
    if (rp_data_path(file_name, &path, &(rp_error){""})) remove(path.text);
}

typedef struct writer {
    rp_online_session *session;
    rp_buffer note; ///< Empty outside a room.
    rp_time write_at;
} writer;

static void take_status(void *component, const rp_event *event) {
    writer *self = component;
    const rp_online_status *status = event->data;
    rp_buffer note = {0};
    if (status->in_room) {
        rp_rules rules = status->room.settings.rules;
        rp_held_seat seat = {0};
        rp_copy_text(seat.server, sizeof seat.server, self->session->server);
        memcpy(seat.code, status->room.code, sizeof seat.code);
        for (int i = 0; i < rules.seat_count && seat.people < RP_MAX_PEOPLE; i++) {
            const rp_room_seat *each = &status->room.seats[i];
            if (each->yours) memcpy(seat.names[seat.people++], each->player.name, RP_NAME_SIZE);
        }
        rp_wire wire = rp_wire_writer(&note);
        wire_seat(&wire, &seat, &rules);
    }
    if (note.size != self->note.size ||
        (note.size && memcmp(note.data, self->note.data, note.size) != 0)) {
        self->write_at = 0;
    }
    rp_buffer_free(&self->note);
    self->note = note;
}

/// The note is only a shortcut, so a failure to write it is not reported.
static rp_time write_note(void *component, rp_time now) {
    writer *self = component;
    if (!self->note.size) return RP_NEVER;
    if (now < self->write_at) return self->write_at;
    rp_path path;
    rp_error unused;
    FILE **lock = &self->session->seat_lock;
    if (*lock) fclose(*lock); // Windows replaces no file that is open.
    const bool written =
        rp_data_path(file_name, &path, &unused) &&
        rp_file_write(path.text, rp_buffer_bytes(&self->note), RP_FILE_PRIVATE, &unused);
    *lock = written ? rp_file_open_locked(path.text) : NULL;
    return self->write_at = now + refresh_interval;
}

static void finish(void *component) {
    rp_buffer_free(&((writer *)component)->note);
    free(component);
}

void rp_add_held_seat_writer(rp_bus *bus, rp_online_session *session) {
    writer *self = RP_NEW(writer);
    self->session = session;
    rp_manager_add(
        rp_bus_add_manager(bus, RP_OWN_THREAD),
        (rp_component){self, RP_ON(ONLINE_STATUS), take_status, write_note, .finish = finish});
}
