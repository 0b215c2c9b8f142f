file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB sounds CONFIGURE_DEPENDS sounds/*)
reprise_add_game(lines SOURCES ${sources} ASSETS ${sounds}
                 OUTPUT_DIRECTORY ${REPRISE_BUNDLED_GAMES})
