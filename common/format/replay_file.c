#include "format/replay_file.h"

#include "format/name.h"

static bool names_are_clean(rp_bytes bytes, const rp_outline *outline) {
    const rp_header *header = &outline->header;
    for (int seat = 0; seat < header->layout.seat_count; seat++) {
        const char *name = header->players[seat].name;
        if (name[0] && !rp_name_is_clean(name)) return false;
    }
    rp_record record;
    rp_log_cursor cursor = {.offset = outline->log_offset};
    bytes = rp_bytes_up_to(bytes, outline->joins_end);
    while (rp_log_read(bytes, &header->layout, &cursor, &record) == RP_WIRE_OK) {
        if (rp_record_has_name(&record) && !rp_name_is_clean(record.player.name)) return false;
    }
    return true;
}

const rp_game *rp_replay_inspect(rp_bytes bytes, const rp_library *library, rp_outline *outline,
                                 rp_error *error) {
    if (!rp_replay_outline(bytes, outline, error)) return NULL;
    if (!names_are_clean(bytes, outline)) {
        rp_error_set(error, "damaged: a player's name is not printable text");
        return NULL;
    }
    const rp_header *header = &outline->header;
    const rp_module *module =
        rp_library_find(library, header->rules.game, header->rules.version, error);
    if (!module && header->origin[0] && header->id[0]) {
        rp_error_set(error, "%s; watch it at %s/matches/%s", error->message, header->origin,
                     header->id);
    }
    return module && rp_header_validate(header, module->game, error) ? module->game : NULL;
}

bool rp_replay_file_open(rp_replay_file *replay, const char *path, const rp_library *library,
                         rp_error *error) {
    *replay = (rp_replay_file){0};
    if (!rp_file_read(path, RP_MAX_REPLAY_SIZE, &replay->bytes, error)) return false;
    replay->game =
        rp_replay_inspect(rp_buffer_bytes(&replay->bytes), library, &replay->outline, error);
    return replay->game || rp_fail_in(error, path);
}

void rp_replay_file_close(rp_replay_file *replay) {
    rp_buffer_free(&replay->bytes);
}
