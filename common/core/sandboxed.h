// A sandboxed game, as a match sees it. common/sandbox is behind this.
//
// Its state is one block that grows with its heap: a copy of the game's own struct, then an
// rp_state_header, then the variables and heap of its WebAssembly memory.
#pragma once

#include "core/error.h"

#include <reprise/game.h>

typedef struct rp_state_header {
    uint32_t size;          ///< Of the memory that follows.
    uint32_t start;         ///< That memory's address.
    uint32_t state_address; ///< Of the game's own struct.
    char fault[244];        ///< Why `init` or `update` was stopped, or empty.
} rp_state_header;

static inline rp_state_header *rp_state_header_of(const rp_game *game, const void *state) {
    return (rp_state_header *)((char *)state + ((size_t)game->state_size + 7) / 8 * 8);
}

/// The bytes of a state of any game.
static inline size_t rp_state_size(const rp_game *game, const void *state) {
    if (!game->sandbox) return game->state_size;
    const rp_state_header *header = rp_state_header_of(game, state);
    return (size_t)((const char *)(header + 1) - (const char *)state) + header->size;
}

typedef enum rp_game_function {
    RP_CALL_INIT,
    RP_CALL_UPDATE,
    RP_CALL_REPORT,
    RP_CALL_DRAW,
    RP_CALL_SOUND,
    RP_CALL_BOT,
} rp_game_function;

/// The arguments of a call to a game. Each function uses its own.
typedef struct rp_game_call {
    const rp_game *game;
    void *state; ///< A sandboxed game's `init` and `update` may move it.
    uint32_t tick;
    int seat_count;
    const rp_input *inputs;
    const rp_setup *setup;
    rp_report *report;
    const rp_view *view;
    rp_scene *scene;
    rp_sounds *sounds;
    int seat;
    void *memory;
    rp_input *input;
    bool goes_on;
    bool quiet; ///< What a sandboxed game prints is dropped.
} rp_game_call;

typedef struct rp_sandbox {
    uint64_t build; ///< The hash of the rules, as they were built.
    uint32_t memory_size;
    const void *first_state; ///< Before `init`.
    uint64_t (*hash)(const void *bytes, size_t size);
    /// False if the function trapped. The state is then as it was.
    bool (*call)(rp_game_function function, rp_game_call *call, rp_error *fault);
} rp_sandbox;

/// 0 for a flat-struct game.
static inline uint64_t rp_game_build(const rp_game *game) {
    return game->sandbox ? game->sandbox->build : 0;
}
