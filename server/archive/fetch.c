// The thread that reads pieces of ended matches for the hosts' spectators.
#include "archive/internal.h"
#include "archive/read.h"

#include <assert.h>

static void fetch(rp_archive *archive, rp_request *request) {
    assert(request->kind == RP_REQUEST_FETCH);
    rp_reply reply = {0};
    rp_replay_reader source;
    if (rp_replay_reader_open(&source, archive, request->id, false, &reply.refusal) == RP_FOUND) {
        // One that has only just ended may have been found in the feed, which then has all of it.
        reply.granted = source.progress.ended
                            ? rp_replay_reader_read(&source, request->offset, request->max_size,
                                                    &reply.bytes, &reply.refusal)
                            : rp_fail(&reply.refusal, "the match is still live");
        reply.total_size = source.progress.size;
        rp_replay_reader_close(&source);
    }
    rp_request_answer(request, reply);
}

void *rp_archive_serve_fetches(void *archive) {
    for (;;) {
        void *request = rp_queue_pop(rp_archive_fetches(archive), 3600 * RP_SECOND);
        if (request == archive) return NULL;
        if (request) fetch(archive, request);
    }
}
