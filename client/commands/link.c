#include "commands/setup.h"
#include "managers/settings.h"
#include "online/client.h"

static const rp_account_answer *await_answer(rp_client *client, rp_error *error) {
    while (!rp_client_account_answer(client) && !rp_client_problem(client)) {
        rp_client_send(client, rp_now());
        rp_client_wait(client, 20 * RP_MILLISECOND);
        rp_client_receive(client, rp_now());
    }
    const rp_account_answer *answer = rp_client_account_answer(client);
    if (answer && answer->granted) return answer;
    rp_error_set(error, "%s", answer ? answer->text : rp_client_problem(client));
    return NULL;
}

static bool link_with(rp_invocation *call, rp_settings *settings) {
    const rp_arguments *arguments = &call->arguments;
    const char *code = arguments->operand_count ? arguments->operands[0] : NULL;
    const char *name = rp_flag_text(arguments, "name"), *server = rp_flag_text(arguments, "server");
    if (!name) name = settings->names[0];
    if (!server) server = settings->server;
    rp_client_config config = {server, &call->library, rp_flag_text(arguments, "accept-new-key")};
    rp_client *client = rp_client_open(&config, &call->error);
    if (!client) return false;
    rp_client_set_ticket(client, rp_flag_text(arguments, "ticket"));
    rp_client_ask_account(client, code ? RP_USE_LINK_CODE : RP_MAKE_LINK_CODE, name, code);
    const rp_account_answer *answer = await_answer(client, &call->error);
    const bool done =
        answer && (!code || rp_settings_set_name(settings, 0, answer->text, &call->error));
    if (done && code) printf("This device now plays as %s.\n", answer->text);
    if (done && !code) {
        printf("%s\n", answer->text);
        fprintf(stderr, "On the other device, soon: reprise link %s --server %s\n", answer->text,
                server);
    }
    rp_client_close(client);
    return done;
}

static int run(rp_invocation *call) {
    rp_settings settings;
    const bool done = rp_settings_load(&settings, &call->error) && link_with(call, &settings);
    rp_settings_free(&settings);
    return done ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_link_command = {
    .name = "link",
    .operands = "[CODE]",
    .summary = "Print a code that adds a device to your player, or use one on this device",
    .max_operands = 1,
    .flags = {rp_server_flags, rp_name_flags},
    .needs_no_games = true,
    .run = run,
};
