reprise_add_game(vast SOURCES vast.c OUTPUT_DIRECTORY ${REPRISE_TEST_GAMES})
