// The lobby's choice of a cluster's hosts, each with its ping. It has no rows on a single server.
#pragma once

#include "screens/screen.h"

/// It must not move once it is begun.
typedef struct rp_host_table {
    rp_table table;
    const rp_host_ping *hosts; ///< The one in use first.
    int count;
} rp_host_table;

void rp_host_table_begin(rp_host_table *hosts);

/// Takes a PINGS event.
void rp_host_table_take(rp_host_table *hosts, const rp_event *event);

/// There must be one.
const char *rp_host_table_selected(const rp_host_table *hosts);

/// Draws it at the top of `area`, and cuts off what it took.
void rp_draw_host_table(rp_canvas *canvas, rp_rect *area, const rp_host_table *hosts);
