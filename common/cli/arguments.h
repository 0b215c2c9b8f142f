// Command lines, for both programs.
#pragma once

#include "sys/library.h"

#include <stdio.h>

/// A list of these ends with a zeroed one.
typedef struct rp_flag {
    const char *name;  ///< Without its dashes.
    const char *value; ///< What `--help` calls its value, or NULL if it takes none.
    const char *help;
    char letter; ///< A short form, or 0.
} rp_flag;

typedef struct rp_given_flag {
    const char *name, *value;
} rp_given_flag;

/// Points into argv.
typedef struct rp_arguments {
    char **operands;
    int operand_count;
    rp_buffer flags; ///< Of rp_given_flag, in order.
} rp_arguments;

/// Reads argv[1] on, against a NULL-terminated list of flag lists. Free `flags` either way.
bool rp_arguments_parse(rp_arguments *arguments, int argc, char **argv, const rp_flag *const *lists,
                        rp_error *error);

/// Where the first operand stands in argv, or 0 if there is none or an unknown option comes first.
int rp_arguments_first_operand(int argc, char **argv, const rp_flag *const *lists);

void rp_flags_print(FILE *stream, const rp_flag *const *lists);

/// The value given last, "" for a flag that takes none, or NULL if it was not given.
const char *rp_flag_text(const rp_arguments *arguments, const char *name);

/// The value given at the `index`th use of a flag, or NULL.
const char *rp_flag_nth(const rp_arguments *arguments, const char *name, int index);

/// Leaves `*value` as it is if the flag was not given.
bool rp_flag_integer(const rp_arguments *arguments, const char *name, int64_t min, int64_t max,
                     int64_t *value, rp_error *error);
