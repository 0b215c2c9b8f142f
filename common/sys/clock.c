#include "sys/clock.h"

#include <time.h>

rp_time rp_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * RP_SECOND + now.tv_nsec / 1000;
}

void rp_sleep(rp_time duration) {
    if (duration <= 0) return;
    nanosleep(&(struct timespec){duration / RP_SECOND, duration % RP_SECOND * 1000}, NULL);
}
