#pragma once

#include "http/request.h"

/// Appends the title and the Open Graph tags for the page of the match that the request names.
rp_lookup rp_print_preview_tags(const rp_http_request *request, rp_buffer *head);
