// What a host and a sandboxed game's rules say to each other. The rules' memory is laid out as:
//
//     stack | constants | variables | heap ... | exchange | other states, and a scene
//                       ^-- the state --^      ^ MEMORY     (only for draw, sound and bot)
//
// Modules and builds that are in use depend on all of this, so a change needs a new version.
#pragma once

#include <reprise/game.h>

enum {
    RP_SANDBOX_VERSION = 1,
    RP_WASM_PAGE = 1 << 16,
    RP_MAX_SANDBOX_MEMORY = 16 << 20,
    RP_MAX_SCENE_SIZE = 16 << 20,
    RP_FUNCTION_NAME_SIZE = 48,
};

/// The first argument of the rules' one export, `run`. The second is the call's budget.
typedef enum rp_entry {
    RP_ENTRY_STATUS, ///< Writes an rp_rules_status at the address that is the second argument.
    RP_ENTRY_START,
    RP_ENTRY_INIT,
    RP_ENTRY_UPDATE,
    RP_ENTRY_REPORT,
    RP_ENTRY_DRAW,
    RP_ENTRY_SOUND,
    RP_ENTRY_BOT,
} rp_entry;

/// Why a call was stopped. web/js/build.js knows the first five.
typedef enum rp_trap {
    RP_TRAP_NONE,
    RP_TRAP_ABORT,
    RP_TRAP_POINTER,
    RP_TRAP_DIVISION,
    RP_TRAP_FUNCTION,
    RP_TRAP_STACK,
    RP_TRAP_BUDGET,
    RP_TRAP_MEMORY,
    RP_TRAP_EXIT,
    RP_TRAP_NULL,
    RP_TRAP_SCENE,
    RP_TRAP_RESULT,
    RP_TRAP_COUNT,
} rp_trap;

/// Written by code that instrument.awk adds.
typedef struct rp_rules_status {
    uint64_t build;
    uint32_t state_start; ///< What lies below is the stack and constants.
    uint32_t stack_size;
    int32_t fuel;                         ///< Below 0 if the last call used up its budget.
    int32_t frame;                        ///< Below 0 if it nested too deep.
    char function[RP_FUNCTION_NAME_SIZE]; ///< The game's own function that ran last.
} rp_rules_status;

/// A pointer in the rules' memory. The structs below are the SDK's, as wasm32 lays them out.
typedef uint32_t rp_address;

typedef struct rp_guest_list {
    rp_address items;
    int32_t count;
} rp_guest_list;

typedef struct rp_guest_mode {
    rp_address name, title, ranked_by;
    uint8_t lowest_wins;
    int32_t min_seats, max_seats;
    rp_address next;
    rp_address reserved[3];
} rp_guest_mode;

typedef struct rp_guest_option {
    rp_address name, title;
    int32_t preset, min, max;
    rp_guest_list choices, modes;
    rp_address reserved[4];
} rp_guest_option;

typedef struct rp_guest_control {
    rp_address name;
    uint32_t kind;
    rp_address keys, negative_keys, pad;
    int32_t min, max, columns, rows;
    rp_address reserved[4];
} rp_guest_control;

typedef struct rp_guest_column {
    rp_address name, title;
    uint32_t unit;
    rp_address reserved[2];
} rp_guest_column;

typedef struct rp_guest_field {
    rp_address name, member;
    uint32_t kind, offset, size, count, stride;
    rp_address reserved[1];
} rp_guest_field;

typedef struct rp_guest_asset {
    rp_address name;
    uint32_t kind, index;
    rp_address bytes;
    uint32_t size, width, height;
    rp_address reserved[2];
} rp_guest_asset;

typedef struct rp_guest_game {
    uint32_t interface_version;
    rp_address name, title, summary;
    uint32_t version, tick_rate;
    int32_t min_seats, max_seats;
    uint8_t drop_in;
    rp_guest_list modes, match_options, seat_options, controls, columns, mark_titles, fields;
    rp_address assets;
    uint32_t state_size, bot_memory_size;
    rp_address init, update, report, draw, sound, bot;
    rp_address sandbox, help;
    rp_address reserved[14];
} rp_guest_game;

typedef struct rp_guest_setup {
    uint64_t seed;
    int32_t mode, seat_count;
    int32_t options[RP_MAX_MATCH_OPTIONS];
    rp_address seats, unused;
} rp_guest_setup;

typedef struct rp_guest_view {
    float width, height;
    uint32_t role;
    int32_t follow, seat_count;
    rp_address names;
    uint32_t tick;
    rp_address state, previous;
    float blend;
    struct {
        rp_address before, after;
        float weight;
    } corrections[RP_MAX_CORRECTIONS];
    int32_t correction_count;
    rp_address ghost_under, keys;
    uint64_t reserved[8];
} rp_guest_view;

typedef struct rp_guest_element {
    uint32_t kind;
    rp_vec2 position, scale;
    float rotation;
    rp_vec2 pivot, size;
    rp_color color;
    float stroke, radius;
    uint8_t closed, clip, smooth;
    rp_address points;
    int32_t point_count;
    rp_address text;
    float font_size;
    uint32_t align;
    rp_address font, image;
    rp_rect source;
    rp_address tileset_image;
    int32_t tile_width, tile_height, margin, spacing;
    rp_address cells;
    int32_t columns, rows;
} rp_guest_element;

typedef struct rp_guest_sounds {
    int32_t count;
    struct {
        rp_address asset;
        uint32_t key, start_tick;
        uint8_t loop;
        float volume, pan;
        uint32_t reserved[3];
    } items[RP_MAX_SOUNDS + 1];
} rp_guest_sounds;

/// A call's plain arguments and results.
typedef struct rp_call_frame {
    uint32_t tick, tick_rate;
    int32_t seat;
    rp_address view;
    rp_address
        area; ///< A bot's memory; or a scene: elements from its start, their data from its end.

    uint32_t trap;   ///< An rp_trap, if the rules stopped themselves.
    uint32_t wanted; ///< With RP_TRAP_MEMORY: where the heap would have ended.
    rp_address game, state, heap_end;
    uint32_t goes_on, element_count, printed_size, assets_unlisted;
} rp_call_frame;

/// The page that follows MEMORY. It is zeroed before each call.
typedef struct rp_exchange {
    rp_call_frame frame;
    rp_rules_status status;
    rp_guest_setup setup;
    union {
        rp_input inputs[RP_MAX_SEATS];
        rp_report report;
        rp_guest_sounds sounds;
    };
    char printed[8 << 10];
} rp_exchange;
