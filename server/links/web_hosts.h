// This server's hosts, as the web side finds them for a browser.
#pragma once

#include "links/web_network.h"

/// Zeroed, it has none. Only read it once the threads have started.
typedef struct rp_web_hosts {
    int first_port;
    rp_buffer networks; ///< Of rp_web_network *, for consecutive ports.
} rp_web_hosts;

/// Adds the host on the next port. Gives a network of both kinds of link, which takes over `enet`.
rp_network *rp_web_hosts_add(rp_web_hosts *hosts, rp_network *enet, int port, int max_per_address);
void rp_web_hosts_free(rp_web_hosts *hosts);

/// Port 0 stands for the first. NULL if no host has that port.
rp_web_network *rp_web_hosts_find(const rp_web_hosts *hosts, int port);

/// The WebSockets that they hold.
int rp_web_hosts_link_count(const rp_web_hosts *hosts);
