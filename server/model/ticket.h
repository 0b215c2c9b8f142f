// A ticket is a JWT by which a studio's own login vouches for a player.
#pragma once

#include "net/room.h"
#include "net/secure.h"

#include <jansson.h>

enum { RP_SUBJECT_SIZE = 256 };

typedef struct rp_ticket {
    char subject[RP_SUBJECT_SIZE]; ///< The studio's id for the player.
    char name[RP_NAME_SIZE];
    char room[RP_TYPED_CODE_SIZE]; ///< The only one that it is for, or empty.
    int64_t expires_at;            ///< In seconds since 1970.
} rp_ticket;

#define RP_TICKET_EXPIRED "the ticket has expired"

/// Checks the signature (HS256) and the claims, all but whether it has expired. No error quotes it.
bool rp_ticket_read(rp_bytes jwt, const char *secret, rp_ticket *ticket, rp_error *error);

/// A subject as a ticket or a request gives it: a string or a whole number. False if it is neither.
bool rp_subject_read(const json_t *value, char subject[RP_SUBJECT_SIZE]);

/// Stands for all of a subject's devices, wherever a device's key would. Nobody can sign with it.
void rp_subject_key(const char *subject, uint8_t key[RP_KEY_SIZE]);
