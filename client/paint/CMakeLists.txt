reprise_folder(paint USES reprise_core reprise_sys PACKAGES sdl2 SDL2_image SDL2_ttf)

set(font ${CMAKE_CURRENT_BINARY_DIR}/font)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
add_custom_command(
  OUTPUT ${font}.c ${font}.h
  COMMAND ${CMAKE_COMMAND} -DFILES=${REPRISE_FONT} -DOUTPUT=${font} -DLIST=rp_built_in_fonts
          -P ${embed}
  DEPENDS ${REPRISE_FONT} ${embed}
  VERBATIM)
target_sources(reprise_paint PRIVATE ${font}.c)
target_include_directories(reprise_paint PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
