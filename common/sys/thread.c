#include "sys/thread.h"

#include <pthread.h>
#include <stdlib.h>

rp_thread rp_thread_start(void *(*run)(void *context), void *context) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) != 0) abort();
    return thread;
}

void rp_thread_join(rp_thread thread) {
    pthread_join(thread, NULL);
}
