// A queue of pointers between threads. Whoever pops an item owns it.
#pragma once

#include "sys/clock.h"

#include <stddef.h>

typedef struct rp_queue rp_queue;

rp_queue *rp_queue_create(void);

/// Hands each item that is still queued to `release`.
void rp_queue_destroy(rp_queue *queue, void (*release)(void *item));

/// Never waits for the other side. `item` must not be NULL.
void rp_queue_push(rp_queue *queue, void *item);

/// The oldest item, or NULL if none comes within `timeout`.
void *rp_queue_pop(rp_queue *queue, rp_time timeout);
