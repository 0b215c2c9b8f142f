if(REPRISE_PLAYER_ONLY)
  reprise_add_subfolders(EXCEPT authoring)
else()
  reprise_add_subfolders()
endif()

reprise_program(reprise SOURCES main.c USES reprise_commands)
