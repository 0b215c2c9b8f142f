// Runs a sandboxed game's rules in the page, as instances that web/js/build.js makes.
#pragma once

#include "sandbox/engine.h"

extern const rp_engine rp_page_engine;
