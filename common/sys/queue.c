#include "sys/queue.h"

#include "core/memory.h"

#include <pthread.h>
#include <time.h>

struct rp_queue {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    rp_buffer items;
    int next;
};

rp_queue *rp_queue_create(void) {
    rp_queue *queue = RP_NEW(rp_queue);
    pthread_mutex_init(&queue->lock, NULL);
    // On the wall clock, a wait would grow by any step back that the clock takes.
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->filled, &steady);
    pthread_condattr_destroy(&steady);
    return queue;
}

void rp_queue_destroy(rp_queue *queue, void (*release)(void *item)) {
    if (!queue) return;
    for (void *item; (item = rp_queue_pop(queue, 0));) release(item);
    pthread_cond_destroy(&queue->filled);
    pthread_mutex_destroy(&queue->lock);
    rp_buffer_free(&queue->items);
    free(queue);
}

void rp_queue_push(rp_queue *queue, void *item) {
    pthread_mutex_lock(&queue->lock);
    rp_buffer_append(&queue->items, &item, sizeof item);
    pthread_cond_signal(&queue->filled);
    pthread_mutex_unlock(&queue->lock);
}

static void wait_for_item(rp_queue *queue, rp_time timeout) {
    rp_time until = rp_now() + timeout;
    struct timespec deadline = {until / RP_SECOND, until % RP_SECOND * 1000};
    while (!queue->items.size &&
           pthread_cond_timedwait(&queue->filled, &queue->lock, &deadline) == 0) {
    }
}

void *rp_queue_pop(rp_queue *queue, rp_time timeout) {
    pthread_mutex_lock(&queue->lock);
    if (timeout > 0) wait_for_item(queue, timeout);
    void *item = queue->items.size ? RP_ITEMS(void *, &queue->items)[queue->next++] : NULL;
    // Closing the gap only once it is half of the array keeps a pop cheap on average.
    if (queue->next * 2 >= RP_LENGTH(void *, &queue->items)) {
        rp_buffer_remove(&queue->items, 0, (size_t)queue->next * sizeof item);
        queue->next = 0;
    }
    pthread_mutex_unlock(&queue->lock);
    return item;
}
