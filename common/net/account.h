// What a player can ask about their own account. A player has a name, and a key on each device.
#pragma once

#include "core/error.h"
#include "core/log.h"

enum { RP_DEVICE_ID_SIZE = 17, RP_MAX_DEVICES = 16 };

/// Each is asked for a player's name, by one of their devices, and some take an argument.
typedef enum rp_account_action {
    RP_MAKE_LINK_CODE, ///< Gives a short-lived code with which one more device can be added.
    RP_USE_LINK_CODE,  ///< Takes a code, and needs no name. Gives the player's name.
    RP_LIST_DEVICES,
    RP_REMOVE_DEVICE, ///< Takes its id.
    RP_RENAME,        ///< Takes the new name.
    RP_UNLIST_MATCH,  ///< Takes the id of a match that the player played alone.
} rp_account_action;

typedef struct rp_device {
    char id[RP_DEVICE_ID_SIZE]; ///< The start of its public key, in hexadecimal.
    int64_t added_at;           ///< In seconds since 1970, or 0 if that is not known.
    bool is_this_one;
    uint64_t spare[4];
} rp_device;

typedef struct rp_account_request {
    rp_account_action action;
    char name[RP_NAME_SIZE], argument[RP_NAME_SIZE];
} rp_account_request;

typedef struct rp_account_answer {
    bool granted;
    char text[sizeof(rp_error)]; ///< What the action gives, or why it was refused.
    int device_count;
    rp_device devices[RP_MAX_DEVICES];
    uint64_t spare[8];
} rp_account_answer;
