#include "http/room_orders.h"

#include "sys/thread.h"

static const rp_time timeout = 8 * RP_SECOND, poll_interval = 4 * RP_MILLISECOND;

struct rp_room_orders {
    const rp_http_config *config;
    rp_thread thread;
    rp_queue *queue;
    pthread_mutex_t lock; ///< Held to queue an order, so that none gets in behind the stop.
    atomic_bool stopping;
    rp_buffer given; ///< Of rp_room_order *. The thread's own.
};

static void resume(rp_room_order *order) {
    order->request->deadline = rp_now() + RP_HTTP_TIMEOUT;
    MHD_resume_connection(order->request->connection);
}

static void give(rp_room_orders *self, rp_room_order *order) {
    const rp_http_config *config = self->config;
    if (self->stopping || !config->give_order(config->context, &order->order, &order->failure)) {
        resume(order);
        return;
    }
    order->deadline = rp_now() + timeout;
    rp_buffer_append(&self->given, &order, sizeof order);
}

static void settle_given(rp_room_orders *self) {
    rp_room_order **orders = RP_ITEMS(rp_room_order *, &self->given);
    size_t kept = 0;
    for (int i = 0; i < RP_LENGTH(rp_room_order *, &self->given); i++) {
        rp_room_order *order = orders[i];
        const bool is_open =
            rp_directory_find_code(self->config->directory, order->order.text).port;
        const bool is_late = rp_now() > order->deadline;
        order->done = is_open == (order->order.kind == RP_ORDER_OPEN);
        if (is_late) rp_error_set(&order->failure, "no host did it; their logs may say why");
        if (order->done || is_late || self->stopping) {
            resume(order);
        } else {
            orders[kept++] = order;
        }
    }
    self->given.size = kept * sizeof *orders;
}

static void *run(void *context) {
    rp_room_orders *self = context;
    for (void *item = NULL; item != self;) {
        item = rp_queue_pop(self->queue, self->given.size ? poll_interval : 3600 * RP_SECOND);
        if (item && item != self) give(self, item);
        settle_given(self);
    }
    return NULL;
}

rp_room_orders *rp_room_orders_start(const rp_http_config *config) {
    rp_room_orders *self = RP_NEW(rp_room_orders);
    self->config = config;
    self->queue = rp_queue_create();
    pthread_mutex_init(&self->lock, NULL);
    self->thread = rp_thread_start(run, self);
    return self;
}

void rp_room_orders_stop(rp_room_orders *orders) {
    pthread_mutex_lock(&orders->lock);
    orders->stopping = true;
    rp_queue_push(orders->queue, orders);
    pthread_mutex_unlock(&orders->lock);
    rp_thread_join(orders->thread);
}

void rp_room_orders_destroy(rp_room_orders *orders) {
    rp_queue_destroy(orders->queue, NULL);
    rp_buffer_free(&orders->given);
    pthread_mutex_destroy(&orders->lock);
    free(orders);
}

void rp_room_order_submit(rp_http_request *request, rp_room_order order) {
    rp_room_orders *orders = request->http->room_orders;
    order.request = request;
    order.order.room = rp_buffer_bytes(&order.room);
    rp_error_set(&order.failure, "the server is stopping");
    request->room_order = rp_duplicate(&order, sizeof order);
    pthread_mutex_lock(&orders->lock);
    if (orders->stopping) {
        request->failed = true;
    } else {
        request->deadline = INT64_MAX;
        MHD_suspend_connection(request->connection);
        rp_queue_push(orders->queue, request->room_order);
    }
    pthread_mutex_unlock(&orders->lock);
}

void rp_room_order_free(rp_http_request *request) {
    if (!request->room_order) return;
    rp_buffer_free(&request->room_order->room);
    json_decref(request->room_order->details);
    free(request->room_order);
    request->room_order = NULL;
}
