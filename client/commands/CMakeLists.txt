reprise_folder(commands USES reprise_app reprise_cli reprise_native reprise_render reprise_check
               reprise_starter reprise_tiled reprise_standalone PACKAGES libsodium)

# A file that defines `const rp_command rp_NAME_command` is a subcommand.
file(GLOB authors_commands CONFIGURE_DEPENDS ../authoring/commands/*.c)
target_sources(reprise_commands PRIVATE ${authors_commands})
file(GLOB sources CONFIGURE_DEPENDS *.c ${authors_commands})
foreach(source IN LISTS sources)
  file(STRINGS ${source} definition REGEX "^const rp_command [a-z_]+ =")
  if(definition MATCHES "rp_command ([a-z_]+)")
    string(APPEND declarations "extern const rp_command ${CMAKE_MATCH_1};\n")
    string(APPEND addresses "&${CMAKE_MATCH_1}, ")
  endif()
endforeach()
file(CONFIGURE OUTPUT list.c CONTENT [[
#include "commands/command.h"
@declarations@
const rp_command *const rp_commands[] = {@addresses@NULL};
]] @ONLY)
target_sources(reprise_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/list.c)
