#include "commands/command.h"

int main(int argc, char **argv) {
    return rp_program_run("reprise", rp_commands, argc, argv);
}
