#include "commands/command.h"
#include "sys/bundle.h"

int main(int argc, char **argv) {
    return rp_program_run(rp_this_bundle.name ? rp_this_bundle.name : "reprise", rp_commands, argc,
                          argv);
}
