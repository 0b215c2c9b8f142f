// Players' names.
#pragma once

#include "core/error.h"
#include "core/log.h"

/// Makes typed text a name: composed (NFC), without invisible characters, trimmed, and with each
/// run of white space as one space. Fails unless 1 to 24 printable characters are left.
bool rp_name_clean(const char *text, char name[RP_NAME_SIZE], rp_error *error);

/// The same for the name of something else, with its own limits in characters and in bytes.
bool rp_name_clean_within(const char *text, int max_length, char *name, size_t capacity,
                          rp_error *error);

/// Whether `name` is as rp_name_clean() would leave it, here or where Unicode is newer.
bool rp_name_is_clean(const char *name);

/// What two names share if they count as the same: no letter case, joiners or compatibility forms.
/// For free(); NULL if `text` is not UTF-8.
char *rp_name_fold(const char *text);

/// As rp_name_fold(), and without accents: for searching.
char *rp_name_fold_loosely(const char *text);
