// Stands for the game in a sandboxed game's build.

// The SDK declares the descriptor constant, and this one is filled in when the page has the rules.
#define reprise_game declared_reprise_game
#include "sandbox/sandbox.h"
#include "wasm/instance.h"
#undef reprise_game

extern const uint8_t rp_rules_start[];
extern const uint32_t rp_rules_size;

rp_game reprise_game;

/// The rules' WebAssembly, for the page to compile.
__attribute__((export_name("rules"))) const rp_bytes *rp_web_rules(void) {
    return rp_web_reply((rp_bytes){rp_rules_start, rp_rules_size});
}

/// Comes before any other call that uses the game.
__attribute__((export_name("open_rules"))) bool rp_web_open_rules(void) {
    const rp_game *game = rp_sandbox_open(&rp_page_engine, NULL, &rp_web.error);
    if (game) reprise_game = *game;
    return game;
}
