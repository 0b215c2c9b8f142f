#include "managers/web_api.h"

#include "core/host_port.h"
#include "managers/download.h"

#include <curl/curl.h>
#include <time.h>

enum { MAX_ANSWER_SIZE = 16 << 20 };

/// A cluster's web node takes no connection, and is its own site.
static const rp_time longest_lookup = 2 * RP_SECOND;

typedef struct web_api {
    rp_bus *bus;
    rp_server_name server;
    const rp_library *library;
    rp_ticket ticket;

    rp_client *lookup; ///< While the server is asked for its site.
    rp_time lookup_ends_at;
    rp_path site;

    rp_web_request request;
    bool pending;
    rp_download *download;
} web_api;

void rp_web_request_add(rp_web_request *request, const char *name, const char *value) {
    if (!value[0]) return;
    char *escaped = curl_easy_escape(NULL, value, 0);
    const char *path = request->path.text;
    request->path = rp_path_of("%s%c%s=%s", path, strchr(path, '?') ? '&' : '?', name, escaped);
    curl_free(escaped);
}

const char *rp_json_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

int rp_json_int(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

uint64_t rp_parse_api_time(const char *text) {
    struct tm date = {0};
    if (SDL_sscanf(text, "%4d-%2d-%2dT%2d:%2d:%2d", &date.tm_year, &date.tm_mon, &date.tm_mday,
                   &date.tm_hour, &date.tm_min, &date.tm_sec) != 6) {
        return 0;
    }
    date.tm_year -= 1900;
    date.tm_mon--;
    return (uint64_t)timegm(&date);
}

rp_path rp_site_of(const char *server, const rp_client *client) {
    if (client && rp_is_url(rp_client_site(client)))
        return rp_path_of("%s", rp_client_site(client));
    rp_host_port address;
    bool lacks_port = rp_host_port_parse(server, &address, &(rp_error){""}) && !address.port;
    return lacks_port ? rp_path_of("http://%s:%d", server, RP_DEFAULT_PORT)
                      : rp_path_of("http://%s", server);
}

/// Waits a moment for the server. Returns whether the site is known.
static bool find_site(web_api *self, rp_time now) {
    if (self->site.text[0]) return true;
    if (!self->lookup) {
        self->lookup = rp_open_with_ticket(&(rp_client_config){self->server.text, self->library},
                                           &self->ticket, &(rp_error){""});
        self->lookup_ends_at = now + longest_lookup;
    }
    if (self->lookup) {
        rp_client_receive(self->lookup, now);
        rp_client_send(self->lookup, now);
        if (rp_client_phase_of(self->lookup) == RP_CLIENT_CONNECTING &&
            now < self->lookup_ends_at) {
            rp_client_wait(self->lookup, 20 * RP_MILLISECOND);
            return false;
        }
    }
    self->site = rp_site_of(self->server.text, self->lookup);
    rp_client_close(self->lookup);
    self->lookup = NULL;
    return true;
}

static void free_answer(void *answer) {
    json_decref(((rp_web_answer *)answer)->json);
    free(answer);
}

static void emit_answer(web_api *self) {
    rp_web_answer *answer = RP_NEW(rp_web_answer);
    *answer = (rp_web_answer){self->request.number, self->site};
    rp_bytes body;
    if (rp_download_result(self->download, &body, &answer->problem)) {
        json_t *json = json_loadb((const char *)body.data, body.size, 0, NULL);
        if (json_is_object(json)) {
            answer->json = json;
        } else {
            json_decref(json);
            rp_error_set(&answer->problem, "%s does not answer as a Reprise server",
                         self->site.text);
        }
    }
    if (!answer->json)
        self->site.text[0] = '\0'; // The server may have been down, or have moved it.
    rp_emit_event(self->bus,
                  rp_event_create(RP_EVENT_WEB_ANSWER, answer, sizeof *answer, free_answer));
}

static void drop_request(web_api *self) {
    rp_download_free(self->download);
    self->download = NULL;
    self->pending = false;
}

static void take_request(void *component, const rp_event *event) {
    web_api *self = component;
    drop_request(self);
    self->request = *(const rp_web_request *)event->data;
    self->pending = true;
}

static rp_time work(void *component, rp_time now) {
    web_api *self = component;
    if (!self->pending) return RP_NEVER;
    if (!find_site(self, now)) return now;
    if (!self->download) {
        const rp_path url = rp_path_of("%s%s", self->site.text, self->request.path.text);
        self->download = rp_download_start(url.text, MAX_ANSWER_SIZE);
        if (self->request.upload.size) rp_download_post(self->download, self->request.upload);
    }
    if (!rp_download_continue(self->download)) return now;
    emit_answer(self);
    drop_request(self);
    return RP_NEVER;
}

static void finish(void *component) {
    web_api *self = component;
    drop_request(self);
    rp_client_close(self->lookup);
    free(self);
}

void rp_add_web_api(rp_manager *manager, const rp_online_session *session) {
    web_api *self = RP_NEW(web_api);
    self->bus = rp_manager_bus(manager);
    self->library = session->library;
    self->ticket = session->ticket;
    rp_copy_text(self->server.text, sizeof self->server.text,
                 session->server ? session->server : "");
    rp_manager_add(manager,
                   (rp_component){self, RP_ON(WEB_REQUEST), take_request, work, .finish = finish});
}
