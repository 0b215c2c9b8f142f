// The table of a server's rooms, which the lobby and the live list share.
#pragma once

#include "screens/screen.h"

typedef enum rp_room_filter { RP_ROOMS_TO_JOIN, RP_ROOMS_TO_WATCH } rp_room_filter;

/// It must not move once it is begun.
typedef struct rp_room_table {
    rp_table table;
    const rp_library *library;
    rp_text server;
    rp_room_filter filter;
    bool has_list;
    const rp_room_summary *rooms[RP_MAX_LISTED_ROOMS];
} rp_room_table;

void rp_room_table_begin(rp_room_table *rooms, const rp_app_context *context, int page_rows,
                         rp_room_filter filter);

/// Takes a ROOMS event. The selection stays with its room.
void rp_room_table_take(rp_room_table *rooms, const rp_event *event);

/// NULL if there is none.
const rp_room_summary *rp_room_table_selected(const rp_room_table *rooms);

void rp_draw_room_table(rp_canvas *canvas, rp_rect area, const rp_room_table *rooms,
                        const char *if_empty);

/// The `activate` of a screen that has one.
void rp_activate_room_list(const void *state, rp_app_context *context);
