file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB sounds CONFIGURE_DEPENDS sounds/*)
reprise_add_game(heights SOURCES ${sources} ASSETS ${sounds}
                 OUTPUT_DIRECTORY ${REPRISE_BUNDLED_GAMES})
