#include "http/origins.h"

#include "http/routes.h"

#include <ctype.h>
#include <string.h>

bool rp_origin_parse(const char *url, rp_origin *origin) {
    static const char *const schemes[][2] = {{"http://", ":80"}, {"https://", ":443"}};
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]";
    char *text = origin->text;
    rp_copy_text(text, sizeof origin->text, url + strspn(url, " \t"));
    for (char *next = text; *next; next++) *next = (char)tolower((unsigned char)*next);
    text[strcspn(text, " \t\r\n")] = '\0';
    for (int i = 0; i < RP_COUNT(schemes); i++) {
        if (strncmp(text, schemes[i][0], strlen(schemes[i][0])) != 0) continue;
        char *host = text + strlen(schemes[i][0]);
        host[strcspn(host, "/?#")] = '\0';
        char *port = strrchr(host, ':');
        if (port && strcmp(port, schemes[i][1]) == 0) *port = '\0'; // As browsers leave it out.
        return *host && !host[strspn(host, allowed)];
    }
    return strcmp(text, "*") == 0;
}

static const rp_origin *origin_at(const rp_http_request *request, int number) {
    return &RP_ITEMS(rp_origin, &request->http->config.origins)[number - 1];
}

int rp_allowed_origin_of(const rp_http_request *request) {
    const int count = RP_LENGTH(rp_origin, &request->http->config.origins);
    const char *page = count ? rp_http_header(request, "Origin") : NULL;
    // A browser on the server's machine may read the metrics, but not for another site.
    if (!page || request->route->handler == rp_get_metrics) return 0;
    for (int number = 1; number <= count; number++) {
        const char *allowed = origin_at(request, number)->text;
        if (strcmp(allowed, page) == 0 || strcmp(allowed, "*") == 0) return number;
    }
    return 0;
}

void rp_add_origin_headers(const rp_http_request *request, rp_response *response) {
    if (request->http->config.origins.size) MHD_add_response_header(response, "Vary", "Origin");
    const int number = rp_allowed_origin_of(request);
    if (!number) return;
    MHD_add_response_header(response, "Access-Control-Allow-Origin",
                            origin_at(request, number)->text);
    MHD_add_response_header(response, "Access-Control-Expose-Headers", "*");
}

bool rp_answer_preflight(rp_http_request *request) {
    if (!rp_http_header(request, "Access-Control-Request-Method") ||
        !rp_allowed_origin_of(request)) {
        return false;
    }
    rp_response *response = rp_response_of(&(rp_buffer){0});
    MHD_add_response_header(response, "Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE");
    MHD_add_response_header(response, "Access-Control-Allow-Headers", "Authorization, *");
    MHD_add_response_header(response, "Access-Control-Max-Age", "3600");
    rp_respond(request, MHD_HTTP_NO_CONTENT, response);
    return true;
}
