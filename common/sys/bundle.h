// What reprise_add_bundle() made this program: a folder to download, perhaps of one game.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

typedef struct rp_bundle {
    const char *name; ///< NULL if the program is installed, and no bundle.
    const char *title;
    const char *server; ///< Until the player chooses another.
    const char *data_folder;
    bool is_one_game;
    rp_bytes icon; ///< A PNG, or empty.
} rp_bundle;

extern const rp_bundle rp_this_bundle;
