file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB sounds CONFIGURE_DEPENDS sounds/*)
reprise_add_game(caverns
  SOURCES ${sources}
  LEVELS levels/hollow.tmx levels/shaft.tmx levels/forge.tmx
  ASSETS art/crystal.png art/ember.png art/glow.png ${sounds}
  OUTPUT_DIRECTORY ${REPRISE_BUNDLED_GAMES})
