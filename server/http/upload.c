#include "http/upload.h"

#include "archive/change.h"
#include "http/routes.h"
#include "sys/thread.h"

typedef struct rp_upload {
    rp_visit *visit;
    rp_buffer body;
    unsigned refusal; ///< A status, once the rest of the body is being thrown away.
    bool examined;
    rp_intake intake;
} rp_upload;

struct rp_uploader {
    rp_http_config config;
    pthread_t thread;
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
        upload->intake =
            (rp_intake){rp_buffer_bytes(&upload->body), .max_hours = RP_MAX_UPLOAD_HOURS};
        // Each has a process to itself, so that no file can tamper with the next one's results.
        rp_rerunner rerunner = {self->config.library,
                                rp_now() + RP_MAX_UPLOAD_RERUN_SECONDS * RP_SECOND,
                                &self->stopping};
        if (self->stopping) {
            upload->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
        } else {
            rp_archive_take_in(self->config.archive, &upload->intake, 1, &rerunner);
        }
        self->waiting--;
        upload->visit->deadline = rp_now() + RP_PATIENCE;
        MHD_resume_connection(upload->visit->connection);
    }
}

rp_uploader *rp_uploader_start(const rp_http_config *config) {
    rp_uploader *self = RP_NEW(rp_uploader);
    self->config = *config;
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
    pthread_join(uploader->thread, NULL);
}

void rp_uploader_destroy(rp_uploader *uploader) {
    rp_queue_destroy(uploader->queue, NULL);
    pthread_mutex_destroy(&uploader->lock);
    free(uploader);
}

static void refuse(rp_visit *visit, unsigned status) {
    if (status == MHD_HTTP_CONTENT_TOO_LARGE) {
        rp_answer_error(visit, status, "the upload is larger than the limit of %d MiB",
                        RP_MAX_UPLOAD_SIZE >> 20);
    } else {
        rp_answer_error(visit, status, "the server cannot take another upload now; try again soon");
    }
}

void rp_upload_begin(rp_visit *visit) {
    const char *declared = rp_visit_header(visit, "Content-Length");
    if (declared && strtoull(declared, NULL, 10) > RP_MAX_UPLOAD_SIZE) {
        refuse(visit, MHD_HTTP_CONTENT_TOO_LARGE);
        return;
    }
    visit->upload = RP_NEW(rp_upload);
    visit->upload->visit = visit;
}

static void drop_body(rp_upload *upload) {
    upload->visit->http->uploader->held_size -= (int64_t)upload->body.size;
    rp_buffer_free(&upload->body);
}

void rp_upload_take(rp_visit *visit, rp_bytes more) {
    rp_upload *upload = visit->upload;
    // libmicrohttpd cannot answer in the middle of a body. One that never ends meets its deadline.
    if (upload->refusal) return;
    rp_visit_allow(visit, more.size);
    rp_buffer_append(&upload->body, more.data, more.size);
    rp_uploader *uploader = visit->http->uploader;
    uploader->held_size += (int64_t)more.size;
    if (uploader->held_size > RP_MAX_WAITING_UPLOADS_SIZE) {
        upload->refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    if (upload->body.size > RP_MAX_UPLOAD_SIZE) upload->refusal = MHD_HTTP_CONTENT_TOO_LARGE;
    if (!upload->refusal) return;
    drop_body(upload);
    visit->deadline = rp_now() + RP_PATIENCE;
}

void rp_upload_free(rp_visit *visit) {
    if (!visit->upload) return;
    drop_body(visit->upload);
    free(visit->upload);
    visit->upload = NULL;
}

static void submit(rp_visit *visit) {
    rp_uploader *uploader = visit->http->uploader;
    pthread_mutex_lock(&uploader->lock);
    if (uploader->stopping || uploader->waiting >= RP_MAX_WAITING_UPLOADS) {
        refuse(visit, MHD_HTTP_SERVICE_UNAVAILABLE);
    } else {
        uploader->waiting++;
        visit->upload->examined = true;
        visit->deadline = INT64_MAX; // It is the peer that waits now.
        MHD_suspend_connection(visit->connection);
        rp_queue_push(uploader->queue, visit->upload);
    }
    pthread_mutex_unlock(&uploader->lock);
}

static void report(rp_visit *visit, rp_intake *intake) {
    static const unsigned statuses[] = {
        [RP_INTAKE_ADDED] = MHD_HTTP_CREATED,
        [RP_INTAKE_KNOWN] = MHD_HTTP_OK,
        [RP_INTAKE_INVALID] = MHD_HTTP_BAD_REQUEST,
        [RP_INTAKE_TOO_LONG] = MHD_HTTP_CONTENT_TOO_LARGE,
        [RP_INTAKE_NO_ROOM] = MHD_HTTP_INSUFFICIENT_STORAGE,
        [RP_INTAKE_FAILED] = MHD_HTTP_SERVICE_UNAVAILABLE,
    };
    unsigned status = statuses[intake->outcome];
    if (status >= MHD_HTTP_BAD_REQUEST) {
        rp_answer_error(visit, status, "cannot take the file: %s", intake->error.message);
        return;
    }
    rp_buffer body = {0};
    rp_lookup lookup =
        rp_archive_object(visit->http->config.archive, intake->id, &body, &intake->error);
    if (rp_found(visit, lookup, &intake->error)) {
        rp_response *response = rp_describe(rp_response_of(&body), RP_JSON, RP_NEVER_CACHE);
        rp_add_header(response, "Location", "/matches/%s", intake->id);
        rp_answer(visit, status, response);
    }
    rp_buffer_free(&body);
}

/// Called when the body is in, and again when the connection is resumed.
void rp_post_replay(rp_visit *visit) {
    rp_upload *upload = visit->upload;
    if (upload->refusal) {
        refuse(visit, upload->refusal);
    } else if (upload->examined) {
        report(visit, &upload->intake);
    } else {
        submit(visit);
    }
}
