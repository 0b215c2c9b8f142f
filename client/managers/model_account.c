// Questions to the server about the player's account.
#include "managers/model.h"

typedef struct account {
    rp_bus *bus;
    rp_online_session *session;
    rp_account_request request;
    bool waiting;
} account;

static void ask(void *component, const rp_event *event) {
    account *self = component;
    const rp_account_request *request = event->data;
    if (!self->session->client) return;
    rp_client_ask_account(self->session->client, request->action, request->name, request->argument);
    self->request = *request;
    self->waiting = true;
}

static rp_time emit_answer(void *component, rp_time now) {
    (void)now;
    account *self = component;
    const rp_account_answer *answer =
        self->waiting ? rp_client_account_answer(self->session->client) : NULL;
    if (answer)
        RP_EMIT(self->bus, ACCOUNT_ANSWER, (&(rp_account_exchange){self->request, *answer}));
    self->waiting &= !answer;
    return RP_NEVER;
}

void rp_add_account(rp_manager *model, rp_online_session *session) {
    account *self = RP_NEW(account);
    *self = (account){rp_manager_bus(model), session};
    rp_manager_add(model,
                   (rp_component){self, RP_ON(ACCOUNT_REQUEST), ask, emit_answer, .finish = free});
}
