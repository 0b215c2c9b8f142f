// claim URL KEY MAX_NEW_NAMES NAME... [--rename NEW]: asks a new host of the cluster for names, and
// then to rename the first, and prints each reply.
#include "cluster/cluster.h"
#include "format/number.h"
#include "server/population.h"

static void ask(rp_archive *archive, rp_request *request) {
    rp_queue_push(rp_archive_requests(archive), rp_duplicate(request, sizeof *request));
    rp_reply *reply = rp_queue_pop(request->replies, 60 * RP_SECOND);
    printf("%d new: %s\n", reply->new_names, reply->granted ? "granted" : reply->refusal.message);
    rp_reply_free(reply);
}

int main(int argc, char **argv) {
    int64_t limit;
    if (argc < 5 || !rp_parse_integer(argv[3], 0, 100, &limit)) return 2;
    site place;
    site_open(&place, NULL);
    rp_error error;
    rp_directory *directory = rp_directory_create(1, 1);
    rp_queue *takeovers = rp_queue_create();
    rp_cluster *cluster = rp_cluster_open(
        &(rp_cluster_config){argv[1], RP_HOST_NODE, place.database.text, place.archive, place.feed,
                             directory, "127.0.0.1:1", .takeovers = takeovers},
        &error);
    if (!cluster || !rp_archive_start(place.archive, NULL, NULL, &error)) abort();
    rp_cluster_start(cluster);
    for (rp_cluster_health health = {0}; !health.connected || health.catching_up;) {
        rp_sleep(10 * RP_MILLISECOND);
        health = rp_cluster_health_now(cluster);
    }

    rp_queue *replies = rp_queue_create();
    rp_request claim = {RP_REQUEST_CLAIM, replies, .key = {(uint8_t)argv[2][0]},
                        .has_name_limit = true, .max_new_names = (int)limit};
    bool renames = strcmp(argv[argc - 2], "--rename") == 0;
    for (int i = 4; i < argc - 2 * renames; i++) {
        rp_buffer_append(&claim.bytes, argv[i], strlen(argv[i]) + 1);
    }
    ask(place.archive, &claim);
    rp_request change = {RP_REQUEST_ACCOUNT, replies, .key = {claim.key[0]}, .action = RP_RENAME};
    rp_copy_text(change.name, sizeof change.name, argv[4]);
    rp_copy_text(change.argument, sizeof change.argument, argv[argc - 1]);
    if (renames) ask(place.archive, &change);

    bool stopped = rp_archive_stop(place.archive, &error);
    rp_cluster_close(cluster);
    rp_queue_destroy(replies, rp_reply_free);
    rp_queue_destroy(takeovers, NULL);
    rp_directory_destroy(directory);
    site_close(&place);
    site_remove(&place);
    return !stopped;
}
