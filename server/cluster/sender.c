// Publishes this node's changes, in order. How far it has got is kept in the stream itself, behind
// them. So whatever NATS did not acknowledge, or acknowledged and then lost, is sent again.
#include "cluster/items.h"
#include "cluster/players.h"
#include "cluster/task.h"

#include <inttypes.h>

enum { CHANGES_PER_MARK = 256 };

static const rp_time idle_pause = 40 * RP_MILLISECOND;

typedef struct sender {
    rp_link *link;
    rp_archive *archive;
    bool players;
    rp_path mark; ///< The subject that holds the number of the last change sent.
    int64_t number;
} sender;

static bool read_mark(sender *self, rp_error *error) {
    rp_buffer text = {0};
    bool read = rp_link_load(self->link, self->players ? "KV_" RP_NAMES_NAME : RP_ITEMS_NAME,
                             self->mark.text, &text, error);
    rp_buffer_append(&text, "", 1);
    self->number = strtoll((char *)text.data, NULL, 10);
    rp_buffer_free(&text);
    return read;
}

static bool write_mark(const sender *self, rp_error *error) {
    char text[24];
    int size = snprintf(text, sizeof text, "%" PRId64, self->number);
    return rp_link_store(self->link, self->mark.text, (rp_bytes){(uint8_t *)text, (size_t)size},
                         false, error);
}

static bool send_next(sender *self, bool *any, rp_error *error) {
    rp_item item = {0};
    bool sent = rp_replication_next(self->archive, self->players, &self->number, &item, error);
    *any = item.kind[0];
    if (sent && *any) {
        sent = self->players ? rp_player_publish(self->link, self->archive,
                                                 rp_player_id_from(item.name), error)
                             : rp_item_publish(self->link, &item, error);
    }
    rp_item_free(&item);
    return sent;
}

static bool send_changes(rp_cluster_task *task, rp_link *link, bool players, rp_error *error) {
    sender self = {
        link, task->cluster->config.archive, players,
        rp_path_of("%ssent.%s", players ? RP_NAMES_PREFIX : RP_ITEMS_PREFIX, task->cluster->node)};
    if (!rp_link_prepare(link, players ? RP_NAMES_BUCKET : RP_ITEMS_STREAM, error) ||
        !read_mark(&self, error)) {
        return false;
    }
    for (int unmarked = 0; rp_cluster_task_should_run(task, link);) {
        bool any;
        if (!send_next(&self, &any, error)) return false;
        unmarked += any;
        if (unmarked >= (any ? CHANGES_PER_MARK : 1)) {
            if (!write_mark(&self, error)) return false;
            unmarked = 0;
        }
        if (!any) rp_sleep(idle_pause);
    }
    return true;
}

static bool send_items(rp_cluster_task *task, rp_link *link, rp_error *error) {
    return send_changes(task, link, false, error);
}

static bool send_players(rp_cluster_task *task, rp_link *link, rp_error *error) {
    return send_changes(task, link, true, error);
}

const rp_cluster_task_kind rp_item_sender = {send_items}, rp_player_sender = {send_players};
