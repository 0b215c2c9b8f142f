reprise_add_game(arena SOURCES arena.c OUTPUT_DIRECTORY ${REPRISE_TEST_GAMES})
