// An operator's order to change the archive, and the report on it. Both are plain bytes, so that an
// order is carried out by the same code in a running server and in the command itself.
#pragma once

#include "archive/archive.h"

#include <stdatomic.h>

typedef enum rp_verb { RP_IMPORT, RP_DELETE, RP_PRUNE, RP_BAN, RP_RELEASE } rp_verb;

/// Begins an order in an empty buffer.
void rp_order_begin(rp_buffer *order, rp_verb verb);

/// Adds what to act on: a file's name with its contents, an id, a number of days or a clean name.
void rp_order_add(rp_buffer *order, const char *subject, rp_bytes contents);

typedef struct rp_office {
    rp_archive *archive;
    const rp_library *library;
    void (*expel)(void *context, const char *name); ///< Told of each ban; or NULL.
    void *context;
    atomic_bool closing; ///< Cuts long work short.
} rp_office;

/// Appends a line to the report for each subject.
void rp_order_carry_out(rp_office *office, rp_bytes order, rp_buffer *report);

/// Prints what was done on standard output, and the rest as errors. Returns whether all was done.
bool rp_report_print(rp_bytes report);
