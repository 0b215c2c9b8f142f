reprise_add_game(orbit SOURCES orbit.c OUTPUT_DIRECTORY ${REPRISE_TEST_GAMES})
