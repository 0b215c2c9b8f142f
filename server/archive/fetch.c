#include "archive/fetch.h"

#include "archive/read.h"
#include "sys/thread.h"

#include <assert.h>

/// Queued last.
static rp_request stop_request;

static void fetch(rp_archive *archive, rp_request *request) {
    assert(request->kind == RP_REQUEST_FETCH);
    rp_reply reply = {0};
    rp_source source;
    if (rp_source_open(&source, archive, request->id, false, &reply.refusal) == RP_FOUND) {
        // One that has only just ended may have been found in the feed, which then has all of it.
        size_t max_size = request->max_size ? request->max_size : source.progress.size;
        reply.granted = source.progress.ended ? rp_source_read(&source, request->offset, max_size,
                                                               &reply.bytes, &reply.refusal)
                                              : rp_fail(&reply.refusal, "the match is still live");
        reply.total_size = source.progress.size;
        rp_source_close(&source);
    }
    rp_request_answer(request, reply);
}

static void *run(void *archive) {
    for (;;) {
        rp_request *request = rp_queue_pop(rp_archive_fetches(archive), 3600 * RP_SECOND);
        if (request == &stop_request) return NULL;
        if (request) fetch(archive, request);
    }
}

pthread_t rp_fetcher_start(rp_archive *archive) {
    return rp_thread_start(run, archive);
}

void rp_fetcher_stop(rp_archive *archive, pthread_t thread) {
    rp_queue_push(rp_archive_fetches(archive), &stop_request);
    pthread_join(thread, NULL);
}
