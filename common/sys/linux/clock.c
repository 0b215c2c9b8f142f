#include "sys/system.h"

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

void rp_system_init_condition(pthread_cond_t *condition) {
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &steady);
    pthread_condattr_destroy(&steady);
}

bool rp_system_wait(pthread_cond_t *condition, pthread_mutex_t *lock, rp_time deadline) {
    const struct timespec until = {deadline / RP_SECOND, deadline % RP_SECOND * 1000};
    return pthread_cond_timedwait(condition, lock, &until) == 0;
}
