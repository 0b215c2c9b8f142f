// The parameter `caster`: a room's secret, with which its matches are seen without their delay.
#pragma once

#include "http/parameters.h"
#include "http/request.h"
#include "net/code.h"

typedef struct rp_caster {
    char room[RP_ROOM_CODE_SIZE]; ///< Its code; or "" if the secret is wrong or missing.
    rp_typed_code secret;
    bool is_elsewhere; ///< Only the room's host can answer, and the request's `relay_to` names it.
} rp_caster;

/// A wrong secret counts as none, but is costly. Returns false if the request has been refused for
/// that.
bool rp_http_find_caster(rp_http_request *request, rp_parameters *parameters, rp_caster *caster);
