// The descriptor: one constant, named `reprise_game`, that is all a game exports.
#pragma once

#include "asset.h"
#include "input.h"
#include "report.h"
#include "scene.h"
#include "sound.h"
#include "view.h"

/// Goes up with each addition. A host refuses a game whose number is above its own, and gives no
/// game an input or a constant that came after the game's number.
#define RP_INTERFACE_VERSION 2

#define RP_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
/// An array as one of the descriptor's lists.
#define RP_LIST(array) \
    { (array), RP_COUNT(array) }
#define RP_LIST_OF(type)   \
    struct {               \
        type const *items; \
        int count;         \
    }

/// Put these around the state's structs. Padding would be bytes that no rule sets but every hash
/// reads, so the compiler refuses it; reorder the fields or add a spare one.
#define RP_STATE_BEGIN _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define RP_STATE_END _Pragma("GCC diagnostic pop")

typedef struct rp_mode {
    const char *name;
    const char *title;
    const char *ranked_by; ///< The column that orders the leaderboard, or NULL for a seat's score.
    bool lowest_wins;
    int min_seats, max_seats; ///< 0 takes the game's.
    const char *next;         ///< The name of the mode to offer to one who has won this, or NULL.
    const void *reserved[3];
} rp_mode;

/// A whole number from `min` to `max`, or, if there are `choices`, the index of one.
typedef struct rp_option {
    const char *name;
    const char *title;
    int32_t preset;
    int32_t min, max;
    RP_LIST_OF(const char *) choices;
    RP_LIST_OF(const char *) modes; ///< The names of the modes that offer it; none for all of them.
    const void *reserved[4];
} rp_option;

typedef enum rp_field_kind {
    RP_FIELD_SIGNED,
    RP_FIELD_UNSIGNED,
    RP_FIELD_FIXED,
    RP_FIELD_FLOAT,
    RP_FIELD_BYTES,
} rp_field_kind;

/// Names a part of the state, so that a desync is reported as `players[2].x` and not as an offset.
typedef struct rp_field {
    const char *name;   ///< The field's, or its array's.
    const char *member; ///< The field in each of the array's structs, or NULL.
    rp_field_kind kind;
    uint32_t offset, size;
    uint32_t count, stride; ///< Of the array; 0 for a lone field.
    const void *reserved[1];
} rp_field;

#define RP_MEMBER_SIZE(type, member) ((uint32_t)sizeof(((type *)0)->member))
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses.
// clang-format off
/// `RP_FIELD(world, round, RP_FIELD_SIGNED)`
#define RP_FIELD(type, field, kind) \
    {#field, NULL, kind, offsetof(type, field), RP_MEMBER_SIZE(type, field), 0, 0, {0}}
/// `RP_FIELD_ARRAY(world, cells, RP_FIELD_UNSIGNED)`
#define RP_FIELD_ARRAY(type, array, kind) \
    {#array, NULL, kind, offsetof(type, array), RP_MEMBER_SIZE(type, array[0]), \
     RP_COUNT(((type *)0)->array), RP_MEMBER_SIZE(type, array[0]), {0}}
/// `RP_FIELD_EACH(world, players, x, RP_FIELD_FIXED)`
#define RP_FIELD_EACH(type, array, member, kind) \
    {#array, #member, kind, offsetof(type, array[0].member), \
     RP_MEMBER_SIZE(type, array[0].member), RP_COUNT(((type *)0)->array), \
     RP_MEMBER_SIZE(type, array[0]), {0}}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

/// What a match begins from. May grow.
typedef struct rp_setup {
    uint64_t seed;
    int mode; ///< An index into the descriptor's modes.
    int seat_count;
    int32_t options[RP_MAX_MATCH_OPTIONS]; ///< One that the mode does not offer has its preset.
    const rp_input *seats;                 ///< Who is there, and what they chose.
} rp_setup;

typedef struct rp_game {
    uint32_t interface_version; ///< RP_INTERFACE_VERSION.
    const char *name;
    const char *title;
    const char *summary; ///< One sentence, for menus.
    uint32_t version;    ///< Of the rules, from 1. Raise it when any log would play out otherwise.
    uint32_t tick_rate;  ///< Updates a second; 0 selects 60.
    int min_seats, max_seats;
    bool drop_in; ///< An online match may start with empty seats, which players take later.

    RP_LIST_OF(rp_mode) modes; ///< At least one. The first is the default.
    RP_LIST_OF(rp_option) match_options;
    RP_LIST_OF(rp_option) seat_options;
    RP_LIST_OF(rp_control) controls;
    RP_LIST_OF(rp_column) columns;
    RP_LIST_OF(const char *) mark_titles;
    RP_LIST_OF(rp_field) fields;
    const rp_asset *const *assets; ///< `rp_embedded_assets`, which ends with NULL; or NULL.

    /// The state is one flat struct that the host owns, copies and hashes: fixed-width types, and
    /// no pointers, padding or NaN. Nothing outside it may affect the rules. In a sandboxed game
    /// the state is all of its memory, and this struct, which may be empty, is only a part of it.
    uint32_t state_size;
    uint32_t bot_memory_size;

    /// `state` arrives zeroed.
    void (*init)(void *state, const rp_setup *setup);
    /// Plays one tick, given each seat's input. The first tick is 0. Returns false to end the
    /// match.
    bool (*update)(void *state, const rp_input *inputs, uint32_t tick);
    /// Can be called at any tick.
    void (*report)(const void *state, rp_report *report);

    // The rest are optional.
    void (*draw)(const void *state, const rp_view *view, rp_scene *scene);
    void (*sound)(const void *state, const rp_view *view, rp_sounds *wanted);
    /// Fills in `input`, which arrives at rest. `memory` is this seat's own, and starts zeroed; a
    /// bot may be started in mid-match, and online it sees predictions that can be taken back.
    void (*bot)(const void *state, int seat, void *memory, rp_input *input);

    const struct rp_sandbox *sandbox; ///< Belongs to the host. Leave it NULL.
    const char *help; ///< The rules in a few sentences. Leave out the keys, which players change.
    const void *reserved[14];
} rp_game;

#ifdef __cplusplus
extern "C"
#else
extern
#endif
    __attribute__((visibility("default"))) const rp_game reprise_game;
