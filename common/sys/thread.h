#pragma once

#include <stdint.h>

typedef uintptr_t rp_thread;

/// Aborts if there are no threads to be had, as when there is no memory.
rp_thread rp_thread_start(void *(*run)(void *context), void *context);
void rp_thread_join(rp_thread thread);
