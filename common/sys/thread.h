#pragma once

#include <pthread.h>
#include <stdlib.h>

/// Aborts if there are no threads to be had, as when there is no memory.
static inline pthread_t rp_thread_start(void *(*run)(void *context), void *context) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) != 0) abort();
    return thread;
}
