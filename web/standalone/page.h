// One HTML file that plays from a local folder, with no server.
#pragma once

#include "core/memory.h"

/// Appends a page that shows `replay` with the game's build, `wasm`.
void rp_standalone_page(rp_buffer *page, rp_bytes wasm, rp_bytes replay);
