// Where the site is, and what it is called.
#pragma once

#include "http/request.h"

#define RP_LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/// Whether there is a text, of 1 to `max_length` of the `allowed` characters.
bool rp_consists_of(const char *text, const char *allowed, size_t max_length);

/// The path within `public_url`, which may be NULL.
const char *rp_site_root(const char *public_url);

/// A request's `path`, less the site's root if it begins with that.
const char *rp_site_path(const rp_http *http, const char *path);

const char *rp_site_title(const rp_http *http);

/// Appends the site's URL, with no slash at its end: the public one, or else the one that the
/// request came to. False if the request does not say.
bool rp_request_site_url(const rp_http_request *request, rp_buffer *url);

/// Appends `text` so that it stays text, in an element or a quoted attribute.
void rp_print_html(rp_buffer *html, const char *text);

/// Appends a page, with its {{root}} and {{site}} filled in.
void rp_site_fill(const rp_http *http, rp_bytes page, rp_buffer *html);
