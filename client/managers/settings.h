// What a player has set, kept in settings.json in the data folder. Every later release must read
// that file: add fields, and change the meaning of none. Unknown fields are kept.
#pragma once

#include "ui/bindings.h"

#include <jansson.h>

typedef struct rp_settings {
    /// The player's own, then any that guests have chosen.
    char names[RP_MAX_PEOPLE][RP_NAME_SIZE];
    char server[RP_TEXT_SIZE];
    int volume; ///< From 0 to 100.
    bool full_screen;
    json_t *file; ///< As it is on disk, so without what the command line overrides.
} rp_settings;

/// On failure the settings are still usable: what cannot be read has its default.
bool rp_settings_load(rp_settings *settings, rp_error *error);
void rp_settings_free(rp_settings *settings);

/// Keeps HOST or HOST:PORT of what may be a pasted web address.
bool rp_clean_server(const char *typed, char server[RP_TEXT_SIZE], rp_error *error);

// These take effect even if the file cannot be written, unless the value itself is refused.

bool rp_settings_set_name(rp_settings *settings, int person, const char *typed, rp_error *error);
bool rp_settings_set_server(rp_settings *settings, const char *typed, rp_error *error);
bool rp_settings_set_volume(rp_settings *settings, int volume, rp_error *error);
bool rp_settings_set_full_screen(rp_settings *settings, bool full_screen, rp_error *error);

/// A guest who has chosen no name has the player's, with a number.
rp_text rp_settings_name(const rp_settings *settings, int person);

typedef struct rp_rebinding {
    const rp_game *game;
    int number; ///< Of the keymap.
    int control;
    rp_slot slot;
    rp_source source; ///< 0 puts the whole keymap back to the game's own.
} rp_rebinding;

/// Makes the source the only one in its slot, and takes it from any other control.
bool rp_settings_rebind(rp_settings *settings, rp_rebinding change, rp_error *error);

/// The game's preset, with the player's changes.
rp_keymap rp_settings_keymap(const rp_settings *settings, const rp_game *game, int number);
