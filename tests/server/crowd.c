// crowd PORT PATH COUNT: opens that many WebSockets on loopback, for the benchmarks. It prints
// "ready" once all are open. For each line of its input it then prints, as JSON, what has arrived
// since the line before, and it ends with its input.
//
// A binary message begins with a tick of a match at 60 a second. How much later than the earliest
// seen each tick arrives tells how far behind a spectator is.
#include "core/memory.h"
#include "format/number.h"
#include "sys/clock.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <reprise/fixed.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BATCH = 1024, READ_SIZE = 1 << 16, BINARY = 0x82, TEXT = 0x81 };

typedef struct member {
    int socket;
    uint32_t tick; ///< The last that it was sent, or 0.
    rp_buffer unread;
} member;

static int64_t messages, lost;
static rp_time tick_zero_at = INT64_MAX, worst_lag;

static void require(bool done, const char *what) {
    if (done) return;
    perror(what);
    exit(1);
}

static int open_websocket(int port, const char *path) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    require(connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0, "connect");
    dprintf(descriptor,
            "GET %s HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            path);
    char head[1024] = "";
    ssize_t size = recv(descriptor, head, sizeof head - 1, MSG_PEEK);
    const char *end = strstr(head, "\r\n\r\n");
    require(size > 0 && end && strstr(head, " 101 "), head);
    require(read(descriptor, head, (size_t)(end + 4 - head)) > 0, "read");
    return descriptor;
}

static void take_tick(member *self, const uint8_t *payload, rp_time now) {
    // Just before a message comes, a spectator is as far behind as it gets.
    if (self->tick) worst_lag = rp_max(worst_lag, now - tick_zero_at - self->tick * RP_SECOND / 60);
    memcpy(&self->tick, payload, sizeof self->tick);
    if (!self->tick) return; // A header is sent before its match's clock starts.
    tick_zero_at = rp_min(tick_zero_at, now - self->tick * RP_SECOND / 60);
}

/// Takes the first frame if it is whole.
static bool take_frame(member *self, rp_time now) {
    const uint8_t *frame = self->unread.data;
    if (self->unread.size < 2) return false;
    size_t size = frame[1], head = size == 127 ? 10 : size == 126 ? 4 : 2;
    if (self->unread.size < head) return false;
    for (size_t i = 2; i < head; i++) size = (i > 2 ? size << 8 : 0) | frame[i];
    if (self->unread.size < head + size) return false;
    if (frame[0] == BINARY) take_tick(self, frame + head, now);
    messages += frame[0] == BINARY || frame[0] == TEXT;
    rp_buffer_remove(&self->unread, 0, head + size);
    return true;
}

static void receive(member *self, rp_time now) {
    static uint8_t bytes[READ_SIZE];
    ssize_t size = read(self->socket, bytes, sizeof bytes);
    if (size <= 0) {
        close(self->socket);
        lost++;
        return;
    }
    rp_buffer_append(&self->unread, bytes, (size_t)size);
    while (take_frame(self, now)) {
    }
}

static void report(void) {
    char line[64];
    if (read(STDIN_FILENO, line, sizeof line) <= 0) _exit(0);
    printf("{\"messages\": %" PRId64 ", \"lost\": %" PRId64 ", \"worstLag\": %.3f}\n", messages,
           lost, (double)worst_lag / RP_SECOND);
    messages = worst_lag = 0;
}

static void attend(int events, int grace_ms) {
    struct epoll_event ready[BATCH];
    int count = epoll_wait(events, ready, BATCH, grace_ms);
    rp_time now = rp_now();
    for (int i = 0; i < count; i++) {
        if (ready[i].data.ptr) {
            receive(ready[i].data.ptr, now);
        } else {
            report();
        }
    }
    // Real spectators are elsewhere: the server should not pay for waking this process each time.
    if (grace_ms && count < BATCH) rp_sleep(2 * RP_MILLISECOND);
}

int main(int argc, char **argv) {
    int64_t port, count;
    if (argc != 4 || !rp_parse_integer(argv[1], 1, UINT16_MAX, &port) ||
        !rp_parse_integer(argv[3], 1, 50000, &count)) {
        return 2;
    }
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    setvbuf(stdout, NULL, _IOLBF, 0);
    int events = epoll_create1(0);
    epoll_ctl(events, EPOLL_CTL_ADD, STDIN_FILENO, &(struct epoll_event){EPOLLIN});
    member *members = rp_allocate(count, sizeof *members);
    for (member *next = members; next < members + count; next++) {
        next->socket = open_websocket((int)port, argv[2]);
        epoll_ctl(events, EPOLL_CTL_ADD, next->socket, &(struct epoll_event){EPOLLIN, {next}});
        attend(events, 0);
    }
    puts("ready");
    for (;;) attend(events, -1);
}
