// A bundle's program has a definition of its own, so the linker leaves this file out.
#include "sys/bundle.h"

const rp_bundle rp_this_bundle = {
    .title = "Reprise", .server = "127.0.0.1:7470", .data_folder = "reprise"};
