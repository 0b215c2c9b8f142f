// What every C test includes: cmocka, and the games that the build made.
#pragma once

#include "core/recording.h"
#include "sys/library.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/// The bundled games and those under tests/games.
const rp_library *test_library(void);
const rp_game *test_game(const char *name);

/// A header with preset options, and players named "p1", "p2", ... `mode` NULL is the first.
rp_header test_header(const rp_game *game, const char *mode, int seat_count, uint64_t seed);

/// Has the game's bot play every seat to the end, or abandons the match at `max_ticks`.
rp_recording test_bot_match(const rp_game *game, const rp_header *header, uint32_t max_ticks);

/// Fails the test, showing both, unless `text` contains `part`.
#define assert_contains(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);
