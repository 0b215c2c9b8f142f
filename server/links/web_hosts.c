#include "links/web_hosts.h"

#include <assert.h>

static int host_count(const rp_web_hosts *hosts) {
    return RP_LENGTH(rp_web_network *, &hosts->networks);
}

rp_network *rp_web_hosts_add(rp_web_hosts *hosts, rp_network *enet, int port, int max_per_address) {
    if (!host_count(hosts)) hosts->first_port = port;
    assert(port == hosts->first_port + host_count(hosts));
    rp_web_network *web = rp_web_network_create(enet, port, max_per_address);
    rp_buffer_append(&hosts->networks, &web, sizeof web);
    return rp_web_network_join(web);
}

void rp_web_hosts_free(rp_web_hosts *hosts) {
    rp_buffer_free(&hosts->networks);
}

rp_web_network *rp_web_hosts_find(const rp_web_hosts *hosts, int port) {
    const int index = port ? port - hosts->first_port : 0;
    if (index < 0 || index >= host_count(hosts)) return NULL;
    return RP_ITEMS(rp_web_network *, &hosts->networks)[index];
}

int rp_web_hosts_link_count(const rp_web_hosts *hosts) {
    int count = 0;
    for (int i = 0; i < host_count(hosts); i++) {
        count += rp_web_network_count(RP_ITEMS(rp_web_network *, &hosts->networks)[i]);
    }
    return count;
}
