#include "metrics.h"

#include "http/http.h"

#include <inttypes.h>

static const double first_lateness_bound = 125e-6;

static double seconds(rp_time time) {
    return (double)time / RP_SECOND;
}

static void print_lateness(rp_buffer *text, const rp_host_metrics *host) {
    static const char name[] = "reprise_tick_lateness_seconds";
    rp_buffer_print(text, "# HELP %s How late ticks began.\n# TYPE %s histogram\n", name, name);
    int64_t count = 0;
    for (int i = 0; i < RP_LATENESS_BUCKETS; i++) {
        char bound[16] = "+Inf";
        if (i < RP_LATENESS_BUCKETS - 1)
            snprintf(bound, sizeof bound, "%g", first_lateness_bound * (1 << i));
        count += host->tick_lateness[i];
        rp_buffer_print(text, "%s_bucket{le=\"%s\"} %" PRId64 "\n", name, bound, count);
    }
    rp_buffer_print(text, "%s_sum %.6f\n%s_count %" PRId64 "\n", name,
                    seconds(host->tick_lateness_sum), name, count);
}

void rp_print_server_metrics(rp_buffer *text, const rp_host_metrics *host,
                             const rp_archive_health *archive) {
    rp_print_metric(text, "rooms", "Rooms, whether waiting or playing.", host->rooms);
    rp_print_metric(text, "matches", "Matches being played.", host->matches);
    rp_print_metric(text, "players", "Connected players.", host->players);
    rp_print_metric(text, "spectators", "Spectators on the UDP port.", host->spectators);
    rp_print_metric(text, "inputs_total", "Input changes received.", host->inputs);
    rp_print_metric(text, "late_inputs_total", "Those that came after their tick.",
                    host->late_inputs);
    rp_print_metric(text, "desyncs_total", "Times that a client's state was wrong.", host->desyncs);
    rp_print_metric(text, "bad_messages_total", "Messages that were malformed or forged.",
                    host->bad_messages);
    print_lateness(text, host);
    rp_print_metric(text, "write_lag_seconds", "The age of the oldest change that is not on disk.",
                    seconds(archive->lag));
    rp_print_metric(text, "commits_total", "Commits of the live matches.", archive->commits);
    rp_print_metric(text, "failed_commits_total", "Those that failed, and were tried again.",
                    archive->failed_commits);
}

void rp_print_webhook_metrics(rp_buffer *text, rp_webhook_metrics webhooks) {
    rp_print_metric(text, "webhooks_waiting", "Webhooks that are yet to be delivered.",
                    (double)webhooks.waiting);
    rp_print_metric(text, "webhooks_delivered_total", "Webhooks that the receiver took.",
                    (double)webhooks.delivered);
    rp_print_metric(text, "webhook_failures_total", "Attempts to deliver a webhook that failed.",
                    (double)webhooks.failed_attempts);
}
