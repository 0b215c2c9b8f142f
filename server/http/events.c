// GET /api/events/NAME.
#include "http/routes.h"

#include <inttypes.h>

/// Standings take time in the number of matches, so those of a larger event are kept for a while.
enum { MOST_MATCHES_COUNTED_AFRESH = 200, KEPT_SECONDS = 5 };

void rp_get_event(rp_http_request *request) {
    char name[RP_EVENT_SIZE], key[32];
    rp_error error;
    if (!rp_event_clean(request->name, name, &error)) {
        rp_respond_error(request, MHD_HTTP_NOT_FOUND, "there is no such event: %s", error.message);
        return;
    }
    snprintf(key, sizeof key, "event/%" PRId64, rp_event_key_of(name));
    const int64_t stamp = rp_now() / (KEPT_SECONDS * RP_SECOND);
    if (rp_cache_send(request, MHD_HTTP_OK, key, stamp)) return;
    json_t *event = NULL;
    const rp_lookup lookup = rp_archive_event(request->http->config.archive, name, &event, &error);
    if (!rp_http_found(request, lookup, &error)) {
        json_decref(event);
    } else if (rp_member_int(event, "matches") <= MOST_MATCHES_COUNTED_AFRESH) {
        rp_respond_json(request, event);
    } else {
        const size_t size = json_dumpb(event, NULL, 0, JSON_COMPACT);
        rp_cache_send_and_keep(request, MHD_HTTP_OK, key, stamp, rp_json_response(event), size);
    }
}
