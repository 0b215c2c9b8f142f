// GET /matches/ID.rpl
#include "http/routes.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/// The first piece holds any header. A replay that is one piece is kept in the cache.
enum { PIECE_SIZE = 1 << 16, TAG_SIZE = 48 };

typedef struct download {
    rp_replay_reader source;
    size_t offset, end;
} download;

static bool produce(void *context, rp_buffer *piece) {
    download *self = context;
    size_t size = (size_t)rp_min(self->end - self->offset, PIECE_SIZE);
    bool read = rp_replay_reader_read(&self->source, self->offset, size, piece, &(rp_error){""});
    self->offset += piece->size;
    return read;
}

static void release(void *context) {
    rp_replay_reader_close(&((download *)context)->source);
    free(context);
}

/// Leaves `*number` as it is unless digits come next.
static bool take_number(const char **text, size_t *number) {
    if (!isdigit((unsigned char)**text)) return false;
    *number = strtoull(*text, (char **)text, 10);
    return true;
}

/// Narrows a whole download to its Range, and gives the status. Several ranges, or one that is
/// malformed, get the whole file, as the standard allows.
static unsigned choose_range(const rp_http_request *request, const char *tag, download *self) {
    const char *range = rp_http_header(request, "Range");
    const char *condition = rp_http_header(request, "If-Range");
    if (!range || strncasecmp(range, "bytes=", strlen("bytes=")) != 0 ||
        (condition && strcmp(condition, tag) != 0)) {
        return MHD_HTTP_OK;
    }
    range += strlen("bytes=");
    size_t size = self->end, first = 0, last = SIZE_MAX;
    bool has_first = take_number(&range, &first);
    if (*range++ != '-' || (!take_number(&range, &last) && !has_first) || *range || last < first) {
        return MHD_HTTP_OK;
    }
    if (has_first && last < size) self->end = last + 1;
    self->offset = has_first ? first : last < size ? size - last : 0;
    return self->offset < size ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_RANGE_NOT_SATISFIABLE;
}

static rp_response *describe(rp_response *response, const rp_http_request *request,
                             const rp_replay_reader *source, const rp_header *header,
                             const char *tag) {
    // Deleting a match must soon take it out of shared caches too.
    bool lasting = !source->live && source->key > 0;
    rp_add_content_headers(response, "application/octet-stream",
                           lasting ? "public, max-age=3600" : RP_NEVER_CACHE);
    char day[16];
    time_t start = (time_t)header->started_at;
    strftime(day, sizeof day, "%F", gmtime_r(&start, &(struct tm){0}));
    rp_add_header(response, "Content-Disposition", "attachment; filename=\"%s-%s-%s-%s%s.rpl\"",
                  header->rules.game, header->rules.mode, day, request->name,
                  source->live ? "-partial" : "");
    MHD_add_response_header(response, "ETag", tag);
    MHD_add_response_header(response, "Accept-Ranges", "bytes");
    return response;
}

/// Takes over the source, and may take over `start`: the replay's first piece.
static void send_replay(rp_http_request *request, rp_replay_reader source, rp_buffer *start,
                        int64_t stamp) {
    rp_header header = {0};
    rp_header_read(rp_buffer_bytes(start), &header, &(size_t){0}, &(rp_error){""});
    size_t size = source.progress.size;
    char tag[TAG_SIZE];
    snprintf(tag, sizeof tag, "\"%.*s-%zx\"", RP_MATCH_ID_LENGTH, request->name, size);
    download wanted = {source, 0, size};
    unsigned status = choose_range(request, tag, &wanted);
    rp_response *response;
    if (status == MHD_HTTP_OK && !source.live && start->size == size) {
        response = describe(rp_response_of(start), request, &source, &header, tag);
        rp_cache_send_and_keep(request, status, request->name, stamp, response, size);
        return;
    }
    if (status == MHD_HTTP_RANGE_NOT_SATISFIABLE) {
        response = rp_error_response("the range begins past the end of the replay");
        rp_add_header(response, "Content-Range", "bytes */%zu", size);
        rp_replay_reader_close(&source);
    } else {
        response = rp_response_streamed(request, wanted.end - wanted.offset, produce, release,
                                        rp_duplicate(&wanted, sizeof wanted));
        describe(response, request, &source, &header, tag);
    }
    if (status == MHD_HTTP_PARTIAL_CONTENT) {
        rp_add_header(response, "Content-Range", "bytes %zu-%zu/%zu", wanted.offset, wanted.end - 1,
                      size);
    }
    rp_respond(request, status, response);
}

void rp_get_replay(rp_http_request *request) {
    rp_archive *archive = request->http->config.archive;
    int64_t stamp = rp_archive_removals(archive);
    if (rp_is_match_id(request->name) && !rp_http_header(request, "Range") &&
        rp_cache_send(request, MHD_HTTP_OK, request->name, stamp)) {
        return;
    }
    rp_replay_reader source;
    rp_buffer start = {0};
    rp_error error;
    rp_lookup lookup = rp_replay_reader_open(&source, archive, request->name, false, &error);
    if (lookup == RP_FOUND && !(rp_replay_reader_await(&source, &error) &&
                                rp_replay_reader_read(&source, 0, PIECE_SIZE, &start, &error))) {
        rp_replay_reader_close(&source);
        lookup = RP_LOOKUP_FAILED;
    }
    if (rp_http_found(request, lookup, &error)) send_replay(request, source, &start, stamp);
    rp_buffer_free(&start);
}
