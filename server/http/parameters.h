// Reading the parameters of a query string. Each error names the parameter.
#pragma once

#include "archive/follow.h"

enum { RP_MAX_PARAMETERS = 32, RP_CURSOR_SIZE = 64 };

/// As they were sent, decoded. Zeroed, it is empty.
typedef struct rp_parameters {
    int count;
    struct {
        const char *name, *value;
        bool used;
    } items[RP_MAX_PARAMETERS];
    bool failed; ///< After a failure every call does nothing, so a routine checks once.
    rp_error error;
} rp_parameters;

/// Keeps the pointers. `value` may be NULL, and has a NUL after its `size` bytes. A parameter that
/// is blank counts as not given.
void rp_parameters_add(rp_parameters *parameters, const char *name, const char *value, size_t size);

// Each of these leaves its result as it is if the parameter was not given.

void rp_parameter_integer(rp_parameters *parameters, const char *name, int64_t min, int64_t max,
                          int64_t *value);

/// As it was sent.
void rp_parameter_text(rp_parameters *parameters, const char *name, const char **value);

/// A game's or a mode's name, in any letter case.
void rp_parameter_identifier(rp_parameters *parameters, const char *name,
                             char value[RP_IDENTIFIER_SIZE]);

/// The index of the choice made, or -1. The list ends with NULL.
int rp_parameter_choice(rp_parameters *parameters, const char *name, const char *const *choices);

/// All those of a list of matches.
rp_query rp_parameters_query(rp_parameters *parameters);

/// Those of /api/watch, but for its `caster`.
rp_followed rp_parameters_followed(rp_parameters *parameters);

/// Where a page of a leaderboard is: its `cursor`, or the name that it is `around`, which is kept
/// in `name`.
void rp_parameters_board_place(rp_parameters *parameters, rp_board_query *query,
                               char name[RP_FOLDED_NAME_SIZE]);

/// Whether all were valid, and all have been asked for.
bool rp_parameters_finish(rp_parameters *parameters);

/// The `cursor` that continues a query after a page.
void rp_cursor_print(char cursor[RP_CURSOR_SIZE], const rp_query *query, const rp_page *page);
void rp_board_cursor_print(char cursor[RP_CURSOR_SIZE], const rp_board_cursor *entry);
