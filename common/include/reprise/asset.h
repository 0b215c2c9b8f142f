// Files that are embedded in a game.
//
// `reprise_add_game(... ASSETS art/hero.png)` generates "assets.h", which declares
// `const rp_asset hero_png` and the list `rp_embedded_assets` for the descriptor.
#pragma once

#include <stdint.h>

typedef enum rp_asset_kind {
    RP_ASSET_DATA,  ///< Anything else, for the game's own reading.
    RP_ASSET_IMAGE, ///< .png
    RP_ASSET_SOUND, ///< .wav or .ogg
    RP_ASSET_FONT,  ///< .ttf or .otf
} rp_asset_kind;

typedef struct rp_asset {
    const char *name; ///< The file's name, without its folder.
    rp_asset_kind kind;
    uint32_t index;       ///< Its place in the game's list.
    const uint8_t *bytes; ///< Aligned to 8.
    uint32_t size;
    uint32_t width, height; ///< Of an image, in pixels.
    const void *reserved[2];
} rp_asset;
