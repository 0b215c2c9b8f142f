reprise_add_game(heights
  SOURCES body.c bot.c draw.c draw_climber.c draw_hud.c draw_tower.c game.c tower.c
  OUTPUT_DIRECTORY ${REPRISE_BUNDLED_GAMES})
