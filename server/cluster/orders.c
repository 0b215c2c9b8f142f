// An operator's orders, from the node that took them to the other hosts. NATS keeps none.
#include "cluster/task.h"
#include "core/wire.h"

#include <string.h>

#define SUBJECT "reprise.orders"
/// The hosts take these as a queue group, so NATS gives each to one of them.
#define ANY_HOST_SUBJECT "reprise.orders.any"

static const rp_time idle_timeout = 50 * RP_MILLISECOND;

static void wire_order(rp_wire *wire, char node[RP_NODE_ID_SIZE], rp_order *order) {
    rp_wire_text(wire, node, RP_NODE_ID_SIZE);
    RP_WIRE_ENUM(wire, &order->kind, RP_ORDER_OPEN);
    rp_wire_text(wire, order->text, sizeof order->text);
    rp_wire_rest(wire, &order->room);
}

bool rp_cluster_send_order(rp_cluster *cluster, rp_order order, rp_error *error) {
    rp_link link;
    if (rp_link_open(&link, cluster->config.url, error) != RP_LINK_UP) return false;
    rp_buffer message = {0};
    rp_wire wire = rp_wire_writer(&message);
    wire_order(&wire, cluster->node, &order);
    natsStatus status = natsConnection_Publish(
        link.connection, order.kind == RP_ORDER_OPEN ? ANY_HOST_SUBJECT : SUBJECT, message.data,
        (int)message.size);
    if (status == NATS_OK) status = natsConnection_FlushTimeout(link.connection, RP_NATS_GRACE_MS);
    bool sent = rp_nats_check(status, "publish to NATS", error);
    rp_buffer_free(&message);
    rp_link_close(&link);
    return sent;
}

static bool take_orders(rp_cluster_task *task, rp_link *link, const char *subject,
                        const char *group, rp_error *error) {
    const rp_cluster *cluster = task->cluster;
    natsSubscription *orders = NULL;
    bool working =
        rp_nats_check(natsConnection_QueueSubscribeSync(&orders, link->connection, subject, group),
                      "subscribe to NATS", error);
    while (working && rp_cluster_task_should_run(task, link)) {
        natsMsg *message;
        working = rp_link_receive(orders, idle_timeout, &message, error);
        if (!message) continue;
        char node[RP_NODE_ID_SIZE] = "";
        rp_order order = {0};
        rp_wire wire = rp_wire_reader(rp_message_bytes(message));
        wire_order(&wire, node, &order);
        if (rp_wire_finished(&wire) && strcmp(node, cluster->node) != 0) {
            cluster->config.obey(cluster->config.context, &order);
        }
        natsMsg_Destroy(message);
    }
    natsSubscription_Destroy(orders);
    return working;
}

static bool take_common_orders(rp_cluster_task *task, rp_link *link, rp_error *error) {
    return take_orders(task, link, SUBJECT, task->cluster->node, error);
}

static bool take_new_rooms(rp_cluster_task *task, rp_link *link, rp_error *error) {
    return take_orders(task, link, ANY_HOST_SUBJECT, "hosts", error);
}

const rp_cluster_task_kind rp_order_taker = {take_common_orders}, rp_room_opener = {take_new_rooms};
