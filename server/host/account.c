// The archive decides all about an account. The host only limits what one address may ask of it.
#include "format/name.h"
#include "host/state.h"

#include <string.h>

static bool admit(rp_host *host, rp_peer *peer, rp_account_request *asked, rp_error *error) {
    if (rp_peer_has_ticket(peer)) {
        if (rp_ticket_has_expired(peer)) return rp_fail(error, RP_TICKET_EXPIRED);
        memcpy(asked->name, peer->vouched.name, sizeof asked->name);
        return asked->action == RP_UNLIST_MATCH ||
               rp_fail(error, "your name and your devices are managed where you signed in");
    }
    if (asked->action == RP_USE_LINK_CODE) {
        return rp_quota_take_guess(host, peer->address) ||
               rp_fail(error, "too many wrong codes from your address; try again in a minute");
    }
    if (!rp_name_clean(asked->name, asked->name, error)) return false;
    if (asked->action != RP_RENAME) return true;
    if (!rp_name_clean(asked->argument, asked->argument, error)) return false;
    if (!rp_quota_names_left(host, peer->address)) {
        return rp_fail(error, "too many new names from your address; try again later");
    }
    rp_quota_count_names(host, peer->address, 1);
    return true;
}

void rp_account_ask(rp_host *host, rp_peer *peer, rp_message *message) {
    rp_account_request *asked = &message->account_request;
    peer->account_number = message->request;
    peer->account_action = asked->action;
    rp_reply refused = {0};
    if (!admit(host, peer, asked, &refused.refusal)) {
        rp_account_answered(host, peer, &refused);
        return;
    }
    rp_request *request = rp_host_request(host, RP_REQUEST_ACCOUNT, "");
    request->action = asked->action;
    memcpy(request->key, peer->key, sizeof request->key);
    memcpy(request->name, asked->name, sizeof request->name);
    memcpy(request->argument, asked->argument, sizeof request->argument);
    peer->account_serial = rp_host_ask(host, request);
}

void rp_account_answered(rp_host *host, rp_peer *peer, const rp_reply *reply) {
    rp_message message = {RP_ACCOUNT, peer->account_number, .account.granted = reply->granted};
    rp_account_answer *answer = &message.account;
    const rp_bytes given = rp_bytes_up_to(rp_buffer_bytes(&reply->bytes), sizeof answer->devices);
    if (!reply->granted) {
        rp_copy_text(answer->text, sizeof answer->text, reply->refusal.message);
    } else if (given.size && peer->account_action == RP_LIST_DEVICES) {
        answer->device_count = (int)(given.size / sizeof(rp_device));
        memcpy(answer->devices, given.data, given.size);
    } else if (given.size) {
        rp_copy_text(answer->text, sizeof answer->text, (const char *)given.data);
    }
    if (reply->granted && peer->account_action == RP_USE_LINK_CODE) {
        rp_quota_return_guess(host, peer->address);
    }
    peer->account_serial = 0;
    rp_peer_send(host, peer, &message);
}
