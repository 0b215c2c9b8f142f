#include "http/caster.h"

#include "http/response.h"

bool rp_http_find_caster(rp_http_request *request, rp_parameters *parameters, rp_caster *caster) {
    const rp_http *http = request->http;
    rp_directory *directory = http->config.directory;
    const char *typed = NULL;
    rp_parameter_text(parameters, "caster", &typed);
    *caster = (rp_caster){0};
    if (!typed) return true;
    caster->secret = rp_typed_code_of(typed);
    rp_cast_room room;
    if (rp_directory_find_caster(directory, rp_caster_hash_of(caster->secret.text), &room)) {
        // Two nodes that disagree about a room must not pass a request back and forth.
        caster->is_elsewhere = room.server[0] && !rp_http_header(request, RP_RELAY_HEADER) &&
                               rp_directory_find_server(directory, room.server, &request->relay_to);
        memcpy(caster->room, room.code, sizeof caster->room);
    } else if (!rp_limiter_allows(http->limiter, request->usage, RP_COSTLY_REQUEST, rp_now())) {
        rp_respond_error(request, MHD_HTTP_TOO_MANY_REQUESTS,
                         "too many wrong caster secrets from your address");
        return false;
    }
    return true;
}
