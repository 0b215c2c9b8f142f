// What an operator or the API has the hosts do now. None of it is stored.
#pragma once

#include "net/room.h"

typedef enum rp_order_kind {
    RP_ORDER_CLOSE,
    RP_ORDER_ANNOUNCE,
    RP_ORDER_OPEN, ///< For any one host. The others are for all.
} rp_order_kind;

typedef struct rp_order {
    rp_order_kind kind;
    char text[RP_CHAT_SIZE]; ///< A room's code, or the announcement.
    rp_bytes room;           ///< To open: as rp_wire_new_room() wrote it.
} rp_order;
