#include "core/host_port.h"

#include "core/memory.h"

#include <ctype.h>
#include <string.h>

bool rp_host_port_parse(const char *typed, rp_host_port *address, rp_error *error) {
    const char *scheme_end = strstr(typed, "://");
    const char *start = scheme_end ? scheme_end + strlen("://") : typed + strspn(typed, " \t");
    *address = (rp_host_port){0};
    char *text = address->text;
    rp_copy_text(text, sizeof address->text, start);
    text[strcspn(text, "/ \t\r\n")] = '\0';
    size_t length = strcspn(text, ":");
    for (size_t i = 0; i < length; i++) address->host[i] = (char)tolower((unsigned char)text[i]);
    char *end = text + length;
    long port = *end ? strtol(end + 1, &end, 10) : 0;
    if (!length || *end || (text[length] && (port < 1 || port > UINT16_MAX))) {
        return rp_fail(error, "a server is HOST:PORT, with a name or an IPv4 address, not \"%s\"",
                       typed);
    }
    address->port = (uint16_t)port;
    return true;
}
