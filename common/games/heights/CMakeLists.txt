file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB assets CONFIGURE_DEPENDS art/* sounds/*)
reprise_add_game(heights SOURCES ${sources} ASSETS ${assets}
                 OUTPUT_DIRECTORY ${REPRISE_BUNDLED_GAMES})
