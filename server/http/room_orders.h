// Opening and closing rooms for requests. Hosts answer no order, so a thread gives each and then
// watches the directory, while the request's connection is suspended.
#pragma once

#include "http/request.h"

typedef struct rp_room_order {
    rp_order order;  ///< Its text is the room's code.
    rp_buffer room;  ///< What `order` points to.
    json_t *details; ///< The handler's own.
    bool done;
    rp_error failure; ///< If it is not.

    rp_http_request *request;
    rp_time deadline;
} rp_room_order;

typedef struct rp_room_orders rp_room_orders;

rp_room_orders *rp_room_orders_start(const rp_http_config *config);

/// Fails the orders that are waiting, and any that come later. Call it before libmicrohttpd stops.
void rp_room_orders_stop(rp_room_orders *orders);
void rp_room_orders_destroy(rp_room_orders *orders);

/// Takes over what the order holds. The request's handler is called again once it is settled, and
/// finds it in the request.
void rp_room_order_submit(rp_http_request *request, rp_room_order order);

/// Safe on a request that has none.
void rp_room_order_free(rp_http_request *request);
