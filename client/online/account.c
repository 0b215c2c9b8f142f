#include "online/state.h"

void rp_client_ask_account(rp_client *client, rp_account_action action, const char *name,
                           const char *argument) {
    rp_account_request *request = &client->account_request;
    request->action = action;
    rp_copy_typed(request->name, sizeof request->name, name);
    rp_copy_typed(request->argument, sizeof request->argument, argument);
    client->account_stage = RP_ACCOUNT_UNSENT;
    client->account_number++;
    rp_client_connect(client);
    if (client->connection.stage == RP_CONNECTION_UP) rp_client_account_came_up(client);
}

void rp_client_account_came_up(rp_client *client) {
    if (client->account_stage != RP_ACCOUNT_UNSENT) return;
    rp_connection_send(&client->connection,
                       &(rp_message){RP_ASK_ACCOUNT, client->account_number,
                                     .account_request = client->account_request});
    client->account_stage = RP_ACCOUNT_SENT;
}

/// It is not asked again, since it may have been done.
void rp_client_account_went_down(rp_client *client) {
    if (client->account_stage != RP_ACCOUNT_SENT) return;
    client->account_answer =
        (rp_account_answer){.text = "the link was lost before the server answered"};
    client->account_stage = RP_ACCOUNT_ANSWERED;
}

void rp_client_account_take(rp_client *client, const rp_message *answer) {
    if (answer->request != client->account_number) return;
    client->account_answer = answer->account;
    client->account_stage = RP_ACCOUNT_ANSWERED;
}

const rp_account_answer *rp_client_account_answer(const rp_client *client) {
    return client->account_stage == RP_ACCOUNT_ANSWERED ? &client->account_answer : NULL;
}
