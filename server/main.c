#include "rerun/rerun.h"
#include "serve.h"

#include <sys/stat.h>

static const rp_command *const commands[] = {
    &rp_serve_command,  &rp_status_command,  &rp_announce_command,
    &rp_close_command,  &rp_backup_command,  &rp_import_command,
    &rp_delete_command, &rp_prune_command,   &rp_audit_command,
    &rp_ban_command,    &rp_unban_command,   &rp_bans_command,
    &rp_rename_command, &rp_release_command, &rp_disqualify_command,
    &rp_token_command,  &rp_tokens_command,  NULL,
};

int main(int argc, char **argv) {
    rp_rerunner_enter(argc, argv);
    umask(0077);
    return rp_program_run("reprise-server", commands, argc, argv);
}
