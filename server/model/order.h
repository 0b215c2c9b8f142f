// What an operator has every host do now. None of it is stored.
#pragma once

#include "net/room.h"

typedef enum rp_order_kind { RP_ORDER_CLOSE, RP_ORDER_ANNOUNCE } rp_order_kind;

typedef struct rp_order {
    rp_order_kind kind;
    char text[RP_CHAT_SIZE]; ///< A room's code, or the announcement.
} rp_order;
