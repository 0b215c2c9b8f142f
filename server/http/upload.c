// POST /api/matches. A thread has each file re-run in turn, while its connection is suspended.
#include "archive/change.h"
#include "http/routes.h"
#include "sys/thread.h"

#include <pthread.h>

typedef struct rp_upload {
    rp_http_request *request;
    rp_buffer body;
    unsigned refusal; ///< A status, once the rest of the body is being thrown away.
    bool submitted;
    rp_import import;
} rp_upload;

struct rp_uploader {
    rp_thread thread;
    rp_queue *queue;
    pthread_mutex_t lock; ///< Held to queue an upload, so that none gets in behind the stop.
    atomic_bool stopping;
    _Atomic int64_t held_size;
    atomic_int waiting;
};

static void *run(void *context) {
    rp_uploader *self = context;
    for (;;) {
        void *item = rp_queue_pop(self->queue, 3600 * RP_SECOND);
        if (item == self) return NULL;
        if (!item) continue;
        rp_upload *upload = item;
        const rp_http_config *config = &upload->request->http->config;
        upload->import =
            (rp_import){rp_buffer_bytes(&upload->body), .max_hours = RP_MAX_UPLOAD_HOURS};
        // Each has a process to itself, so that no file can tamper with the next one's results.
        rp_rerunner rerunner = {config->library, rp_now() + RP_MAX_UPLOAD_RERUN_SECONDS * RP_SECOND,
                                &self->stopping};
        if (self->stopping) {
            upload->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
        } else {
            rp_archive_import(config->archive, &upload->import, 1, &rerunner);
        }
        self->waiting--;
        upload->request->deadline = rp_now() + RP_HTTP_TIMEOUT;
        MHD_resume_connection(upload->request->connection);
    }
}

rp_uploader *rp_uploader_start(void) {
    rp_uploader *self = RP_NEW(rp_uploader);
    self->queue = rp_queue_create();
    pthread_mutex_init(&self->lock, NULL);
    self->thread = rp_thread_start(run, self);
    return self;
}

void rp_uploader_stop(rp_uploader *uploader) {
    pthread_mutex_lock(&uploader->lock);
    uploader->stopping = true;
    rp_queue_push(uploader->queue, uploader);
    pthread_mutex_unlock(&uploader->lock);
    rp_thread_join(uploader->thread);
}

void rp_uploader_destroy(rp_uploader *uploader) {
    rp_queue_destroy(uploader->queue, NULL);
    pthread_mutex_destroy(&uploader->lock);
    free(uploader);
}

static void refuse(rp_http_request *request, unsigned status) {
    if (status == MHD_HTTP_CONTENT_TOO_LARGE) {
        rp_respond_error(request, status, "the upload is larger than the limit of %d MiB",
                         RP_MAX_UPLOAD_SIZE >> 20);
    } else {
        rp_respond_error(request, status,
                         "the server cannot take another upload now; try again soon");
    }
}

void rp_upload_begin(rp_http_request *request) {
    const char *declared = rp_http_header(request, "Content-Length");
    if (declared && strtoull(declared, NULL, 10) > RP_MAX_UPLOAD_SIZE) {
        refuse(request, MHD_HTTP_CONTENT_TOO_LARGE);
        return;
    }
    request->upload = RP_NEW(rp_upload);
    request->upload->request = request;
}

static void drop_body(rp_upload *upload) {
    upload->request->http->uploader->held_size -= (int64_t)upload->body.size;
    rp_buffer_free(&upload->body);
}

void rp_upload_take(rp_http_request *request, rp_bytes more) {
    rp_upload *upload = request->upload;
    // libmicrohttpd cannot answer in the middle of a body. One that never ends meets its deadline.
    if (upload->refusal) return;
    rp_http_extend_deadline(request, more.size);
    rp_buffer_append(&upload->body, more.data, more.size);
    rp_uploader *uploader = request->http->uploader;
    uploader->held_size += (int64_t)more.size;
    if (uploader->held_size > RP_MAX_WAITING_UPLOADS_SIZE) {
        upload->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    if (upload->body.size > RP_MAX_UPLOAD_SIZE) upload->refusal = MHD_HTTP_CONTENT_TOO_LARGE;
    if (!upload->refusal) return;
    drop_body(upload);
    request->deadline = rp_now() + RP_HTTP_TIMEOUT;
}

void rp_upload_free(rp_http_request *request) {
    if (!request->upload) return;
    drop_body(request->upload);
    free(request->upload);
    request->upload = NULL;
}

static void submit(rp_http_request *request) {
    rp_uploader *uploader = request->http->uploader;
    pthread_mutex_lock(&uploader->lock);
    if (uploader->stopping || uploader->waiting >= RP_MAX_WAITING_UPLOADS) {
        refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE);
    } else {
        uploader->waiting++;
        request->upload->submitted = true;
        request->deadline = INT64_MAX; // Time in our queue does not count against the peer.
        MHD_suspend_connection(request->connection);
        rp_queue_push(uploader->queue, request->upload);
    }
    pthread_mutex_unlock(&uploader->lock);
}

static void report(rp_http_request *request, rp_import *import) {
    static const unsigned statuses[] = {
        [RP_IMPORT_ADDED] = MHD_HTTP_CREATED,
        [RP_IMPORT_KNOWN] = MHD_HTTP_OK,
        [RP_IMPORT_INVALID] = MHD_HTTP_BAD_REQUEST,
        [RP_IMPORT_TOO_LONG] = MHD_HTTP_CONTENT_TOO_LARGE,
        [RP_IMPORT_NO_ROOM] = MHD_HTTP_INSUFFICIENT_STORAGE,
        [RP_IMPORT_FAILED] = MHD_HTTP_SERVICE_UNAVAILABLE,
    };
    unsigned status = statuses[import->outcome];
    if (status >= MHD_HTTP_BAD_REQUEST) {
        rp_respond_error(request, status, "cannot take the file: %s", import->error.message);
        return;
    }
    rp_buffer body = {0};
    rp_lookup lookup =
        rp_archive_object(request->http->config.archive, import->id, &body, &import->error);
    if (rp_http_found(request, lookup, &import->error)) {
        rp_response *response =
            rp_add_content_headers(rp_response_of(&body), RP_JSON, RP_NEVER_CACHE);
        rp_add_header(response, "Location", "%s/matches/%s", request->http->root, import->id);
        rp_respond(request, status, response);
    }
    rp_buffer_free(&body);
}

/// Called when the body is in, and again when the connection is resumed.
void rp_transport_replay(rp_http_request *request) {
    rp_upload *upload = request->upload;
    if (upload->refusal) {
        refuse(request, upload->refusal);
    } else if (upload->submitted) {
        report(request, &upload->import);
    } else {
        submit(request);
    }
}
