#include "http/limiter.h"

#include "feed/table.h"
#include "http/bounds.h"
#include "http/network.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <reprise/fixed.h>
#include <string.h>

struct rp_account {
    char address[INET6_ADDRSTRLEN];
    int connections;
    rp_time paid_off_at; ///< When its requests so far will have been earned at the allowed rate.
};

struct rp_limiter {
    pthread_mutex_t lock;
    rp_table accounts;
    int max;
};

rp_limiter *rp_limiter_create(int max) {
    if (!max) return NULL;
    rp_limiter *limiter = RP_NEW(rp_limiter);
    pthread_mutex_init(&limiter->lock, NULL);
    limiter->max = max;
    return limiter;
}

void rp_limiter_destroy(rp_limiter *limiter) {
    if (!limiter) return;
    for (int i = 0; i < limiter->accounts.count; i++) free(rp_table_at(&limiter->accounts, i));
    rp_table_free(&limiter->accounts);
    pthread_mutex_destroy(&limiter->lock);
    free(limiter);
}

static bool normalize(const char *address, char name[INET6_ADDRSTRLEN]) {
    enum { NETWORK_SIZE = 8 };
    struct in6_addr parsed;
    if (!rp_ip_parse(address, &parsed)) return false;
    if (!IN6_IS_ADDR_V4MAPPED(&parsed)) memset(parsed.s6_addr + NETWORK_SIZE, 0, NETWORK_SIZE);
    return inet_ntop(AF_INET6, &parsed, name, INET6_ADDRSTRLEN);
}

static void forget(rp_limiter *limiter, rp_account *account) {
    rp_table_remove(&limiter->accounts, account->address);
    free(account);
}

rp_account *rp_limiter_enter(rp_limiter *limiter, const char *address, rp_time now, int *excess) {
    rp_account fresh = {.paid_off_at = now};
    *excess = 0;
    if (!limiter || !normalize(address, fresh.address)) return NULL;
    pthread_mutex_lock(&limiter->lock);
    rp_account *account = rp_table_find(&limiter->accounts, fresh.address);
    if (!account) {
        account = rp_duplicate(&fresh, sizeof fresh);
        rp_table_add(&limiter->accounts, account);
    }
    *excess = (int)rp_max(0, ++account->connections - limiter->max);
    pthread_mutex_unlock(&limiter->lock);
    return account;
}

void rp_limiter_leave(rp_limiter *limiter, rp_account *account) {
    if (!account) return;
    pthread_mutex_lock(&limiter->lock);
    if (--account->connections == 0 && limiter->accounts.count > RP_MAX_TRACKED_ADDRESSES) {
        forget(limiter, account);
    }
    pthread_mutex_unlock(&limiter->lock);
}

bool rp_limiter_allows(rp_limiter *limiter, rp_account *account, int cost, rp_time now) {
    if (!account) return true;
    pthread_mutex_lock(&limiter->lock);
    rp_time paid_off_at = rp_max(account->paid_off_at, now) + cost * RP_SECOND / limiter->max;
    bool allowed = paid_off_at <= now + RP_BURST_SECONDS * RP_SECOND;
    if (allowed) account->paid_off_at = paid_off_at;
    pthread_mutex_unlock(&limiter->lock);
    return allowed;
}

void rp_limiter_tidy(rp_limiter *limiter, rp_time now) {
    if (!limiter) return;
    pthread_mutex_lock(&limiter->lock);
    for (int i = limiter->accounts.count - 1; i >= 0; i--) {
        rp_account *account = rp_table_at(&limiter->accounts, i);
        if (!account->connections && account->paid_off_at <= now) forget(limiter, account);
    }
    pthread_mutex_unlock(&limiter->lock);
}
