// The API's tokens. Only their hashes are stored. Safe from any thread.
#pragma once

#include "archive/read.h"

/// Appends a new token, which takes the place of any that this name had.
bool rp_archive_make_token(rp_archive *archive, const char *name, rp_buffer *token,
                           rp_error *error);
bool rp_archive_revoke_token(rp_archive *archive, const char *name, rp_error *error);

/// Appends a line for each name that has one.
bool rp_archive_list_tokens(rp_archive *archive, rp_buffer *text, rp_error *error);

rp_lookup rp_archive_find_token(rp_archive *archive, rp_bytes token, rp_error *error);
