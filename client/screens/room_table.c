#include "screens/room_table.h"

enum { GAME, CREATOR, PLAYERS, STATE, COLUMNS };

static rp_text state_text(const rp_room_summary *room) {
    const rp_room_settings *settings = &room->settings;
    if (room->phase == RP_ROOM_PLAYING) {
        if (settings->delay_seconds)
            return rp_text_of("Playing, shown %d s late", settings->delay_seconds);
        return rp_text_of(room->has_room && !settings->invite_only ? "Playing, seats free"
                                                                   : "Playing");
    }
    if (settings->invite_only) return (rp_text){"Invite only"};
    return rp_text_of(room->phase == RP_ROOM_COUNTDOWN ? "Starting"
                      : room->has_room                 ? "Waiting for players"
                                                       : "Full");
}

static rp_text cell_text(const void *source, rp_cell cell) {
    static const char *const titles[] = {"Game", "Made by", "Players", "State"};
    const rp_room_table *self = source;
    if (cell.y == 0) return rp_text_of("%s", titles[cell.x]);
    const rp_room_summary *room = self->rooms[cell.y - 1];
    const rp_rules *rules = &room->settings.rules;
    const rp_module *module =
        rp_library_find(self->library, rules->game, rules->version, &(rp_error){""});
    switch (cell.x) {
    case GAME: return rp_game_text(module ? module->game : NULL, rules->game, rules->mode);
    case CREATOR: return rp_text_of("%s", room->creator);
    case PLAYERS: return rp_text_of("%d / %d", room->player_count, rules->seat_count);
    default: return module ? state_text(room) : (rp_text){"Game not installed"};
    }
}

void rp_room_table_begin(rp_room_table *rooms, const rp_app_context *context, int page_rows,
                         rp_room_filter filter) {
    *rooms =
        (rp_room_table){{cell_text, rooms, 1, COLUMNS, .has_header = true, .page_rows = page_rows,
                         .limits = {rp_never_the_header, rp_first_column_only}},
                        context->library,
                        rp_text_of("%s", context->settings.server),
                        filter};
}

const rp_room_summary *rp_room_table_selected(const rp_room_table *rooms) {
    return rp_table_has_selection(&rooms->table) ? rooms->rooms[rooms->table.selected.y - 1] : NULL;
}

void rp_room_table_take(rp_room_table *rooms, const rp_event *event) {
    const rp_room_summary *selected = rp_room_table_selected(rooms), *listed = event->data;
    int count = 0;
    for (size_t i = 0; i < event->size / sizeof *listed && count < RP_MAX_LISTED_ROOMS; i++) {
        bool is_live = listed[i].phase == RP_ROOM_PLAYING && listed[i].match_id[0];
        if (rooms->filter == RP_ROOMS_TO_WATCH ? !is_live : !listed[i].has_room) continue;
        rooms->rooms[count++] = &listed[i];
        if (selected && strcmp(selected->code, listed[i].code) == 0 &&
            strcmp(selected->creator, listed[i].creator) == 0) {
            rooms->table.selected.y = count;
        }
    }
    rooms->has_list = true;
    rp_table_resize(&rooms->table, 1 + count);
}

void rp_draw_room_table(rp_canvas *canvas, rp_rect area, const rp_room_table *rooms,
                        const char *if_empty) {
    const rp_table_format *format =
        RP_MERGE(rp_list_format, RP_WIDTH(RP_ALL, 240), RP_WIDTH(RP_COLUMN(PLAYERS), 130),
                 RP_STRETCH(RP_COLUMN(GAME)), RP_GRID(0, 0));
    if (rooms->has_list)
        canvas->title = rp_text_of("%s (%d)", canvas->title.text, rooms->table.rows - 1);
    if (rooms->table.rows == 1) {
        rp_draw_placeholder(canvas, area, rooms->has_list ? if_empty : "Connecting…");
        return;
    }
    rp_draw_list(canvas, area, &rooms->table, format);
}

void rp_activate_room_list(const void *state, rp_app_context *context) {
    (void)state;
    rp_screen_args_clear(&context->args);
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_online_session(model, &context->session);
    rp_add_room_list(model, &context->session);
}
