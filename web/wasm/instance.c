#include "instance.h"

#include "exports.h"

#include <string.h>

rp_instance rp_web;

int rp_web_interface(void) {
    return RP_WEB_INTERFACE;
}

uint8_t *rp_web_inbox(uint32_t size) {
    rp_web.inbox.size = 0;
    return rp_buffer_extend(&rp_web.inbox, size);
}

bool rp_web_is_watching(void) {
    return rp_web.timeline && !rp_web.offline.recording.match.state;
}

const rp_match *rp_web_match(void) {
    if (rp_web.view) return &rp_web.viewed;
    if (rp_web_is_watching()) return rp_timeline_match(rp_web.timeline);
    return rp_web.offline.recording.match.state ? &rp_web.offline.recording.match : NULL;
}

bool rp_web_read_name(rp_bytes text, char name[RP_NAME_SIZE]) {
    if (!text.size || !text.data[0] || text.size >= RP_NAME_SIZE) {
        return rp_fail(&rp_web.error, "a name needs 1 to %d characters", RP_MAX_NAME_LENGTH);
    }
    memcpy(name, text.data, text.size);
    return true;
}

const rp_bytes *rp_web_reply(rp_bytes bytes) {
    static rp_bytes reply;
    reply = bytes;
    return &reply;
}

const rp_bytes *rp_web_json_reply(void) {
    const rp_bytes *reply = rp_web_reply(rp_buffer_bytes(&rp_web.json.text));
    rp_web.json.text.size = 0;
    rp_web.json.comma_due = false;
    return reply;
}

const rp_bytes *rp_web_log(void) {
    return rp_web_reply(rp_web_is_watching() ? rp_timeline_file(rp_web.timeline)
                                             : rp_buffer_bytes(&rp_web.offline.recording.file));
}
