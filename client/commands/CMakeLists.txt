reprise_folder(commands USES reprise_app reprise_cli reprise_native reprise_render
               reprise_standalone PACKAGES libsodium)
if(NOT REPRISE_PLAYER_ONLY)
  file(GLOB authors_commands CONFIGURE_DEPENDS ../authoring/commands/*.c)
  target_sources(reprise_commands PRIVATE ${authors_commands})
  reprise_link(reprise_commands USES reprise_check reprise_inspect reprise_starter reprise_tiled)
endif()

# Each `const rp_command rp_NAME_command` in a source is a subcommand.
file(GLOB sources CONFIGURE_DEPENDS *.c ${authors_commands})
foreach(source IN LISTS sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "rp_[a-z_]+_command =" found "${text}")
  list(APPEND commands ${found})
endforeach()
list(SORT commands)
list(TRANSFORM commands REPLACE " =" "")
list(JOIN commands ", " declarations)
list(JOIN commands ", &" addresses)
file(CONFIGURE OUTPUT list.c CONTENT [[
#include "commands/command.h"
extern const rp_command @declarations@;
const rp_command *const rp_commands[] = {&@addresses@, NULL};
]] @ONLY)
target_sources(reprise_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/list.c)
