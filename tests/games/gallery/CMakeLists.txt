add_executable(gallery_art art.c)
reprise_link(gallery_art PACKAGES sdl2 SDL2_image)
set(art ${CMAKE_CURRENT_BINARY_DIR}/tiles.png ${CMAKE_CURRENT_BINARY_DIR}/tone.wav)
add_custom_command(OUTPUT ${art} COMMAND gallery_art ${art} DEPENDS gallery_art VERBATIM)

cmake_path(REPLACE_FILENAME REPRISE_FONT DejaVuSerif.ttf OUTPUT_VARIABLE serif)
reprise_add_game(gallery SOURCES gallery.c ASSETS ${art} ${serif}
                 OUTPUT_DIRECTORY ${REPRISE_TEST_GAMES})
