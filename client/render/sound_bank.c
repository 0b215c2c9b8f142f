#include "render/sound_bank.h"

#include "core/descriptor.h"
#include "core/memory.h"

#include <math.h>

bool rp_sound_bank_load(rp_sound_bank *bank, const rp_game *game, rp_error *error) {
    bank->count = rp_game_asset_count(game);
    bank->chunks = rp_allocate(bank->count, sizeof *bank->chunks);
    bool loaded = true;
    for (int i = 0; i < bank->count; i++) {
        const rp_asset *asset = game->assets[i];
        if (asset->kind != RP_ASSET_SOUND) continue;
        bank->chunks[i] = Mix_LoadWAV_RW(SDL_RWFromConstMem(asset->bytes, (int)asset->size), true);
        if (!bank->chunks[i]) {
            loaded = rp_fail(error, "cannot load the sound %s: %s", asset->name, SDL_GetError());
        }
    }
    return loaded;
}

void rp_sound_bank_free(rp_sound_bank *bank) {
    for (int i = 0; i < bank->count; i++) Mix_FreeChunk(bank->chunks[i]);
    free(bank->chunks);
    *bank = (rp_sound_bank){0};
}

rp_balance rp_balance_of(const rp_sound *sound) {
    return (rp_balance){fminf(1 - sound->pan, 1), fminf(1 + sound->pan, 1)};
}
