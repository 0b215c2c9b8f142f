#include "udp/lookup.h"

#include "core/memory.h"
#include "sys/thread.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#endif

struct rp_lookup {
    atomic_int owners; ///< The caller and the thread. The last to let go frees it.
    _Atomic rp_lookup_status status;
    uint32_t address;
    char host[];
};

bool rp_lookup_now(const char *host, uint32_t *address) {
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0)
        return false;
    *address = ((const struct sockaddr_in *)found->ai_addr)->sin_addr.s_addr;
    freeaddrinfo(found);
    return true;
}

static void *run(void *context) {
    rp_lookup *self = context;
    self->status = rp_lookup_now(self->host, &self->address) ? RP_LOOKUP_FOUND : RP_LOOKUP_FAILED;
    rp_lookup_release(self);
    return NULL;
}

rp_lookup *rp_lookup_start(const char *host) {
    const size_t size = strlen(host) + 1;
    rp_lookup *self = rp_allocate(1, sizeof *self + size);
    memcpy(self->host, host, size);
    const bool numeric = inet_pton(AF_INET, host, &self->address) == 1;
    self->status = numeric ? RP_LOOKUP_FOUND : RP_LOOKUP_PENDING;
    self->owners = numeric ? 1 : 2;
    if (!numeric) pthread_detach(rp_thread_start(run, self));
    return self;
}

rp_lookup_status rp_lookup_result(const rp_lookup *lookup, uint32_t *address) {
    const rp_lookup_status status = lookup->status;
    if (status == RP_LOOKUP_FOUND) *address = lookup->address;
    return status;
}

void rp_lookup_release(rp_lookup *lookup) {
    if (lookup && --lookup->owners == 0) free(lookup);
}
