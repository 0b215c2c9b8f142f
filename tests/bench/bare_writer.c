// bare_writer PORT COUNT RATE: the least that a WebSocket server can do. It waits for COUNT
// connections on loopback, and then writes each a message of 40 bytes, RATE times a second.
#include "core/memory.h"
#include "format/number.h"
#include "sys/clock.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TEXT = 0x81, PAYLOAD_SIZE = 40 };

static int accept_websocket(int listener) {
    char request[1024];
    int descriptor = accept(listener, NULL, NULL);
    if (read(descriptor, request, sizeof request) <= 0) exit(1);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    dprintf(descriptor, "HTTP/1.1 101 Switching Protocols\r\n\r\n");
    return descriptor;
}

int main(int argc, char **argv) {
    int64_t port, count, rate;
    if (argc != 4 || !rp_parse_integer(argv[1], 1, UINT16_MAX, &port) ||
        !rp_parse_integer(argv[2], 1, 50000, &count) || !rp_parse_integer(argv[3], 1, 60, &rate)) {
        return 2;
    }
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1))
        return 1;
    dprintf(STDOUT_FILENO, "ready\n");

    int *sockets = rp_allocate(count, sizeof *sockets);
    for (int i = 0; i < count; i++) sockets[i] = accept_websocket(listener);
    const uint8_t frame[2 + PAYLOAD_SIZE] = {TEXT, PAYLOAD_SIZE};
    for (rp_time due = rp_now();; due += RP_SECOND / rate) {
        rp_sleep(due - rp_now());
        for (int i = 0; i < count; i++) {
            if (write(sockets[i], frame, sizeof frame) < 0) exit(0);
        }
    }
}
