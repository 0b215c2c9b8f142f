# reprise_add_game(NAME SOURCES files... [VERSION n] [ASSETS files...] [OUTPUT_DIRECTORY folder])
#
# Builds NAME-VERSION.so into the project's build/games/.
function(reprise_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "VERSION;OUTPUT_DIRECTORY" "SOURCES;ASSETS;USES")
  if(NOT ARG_VERSION)
    set(ARG_VERSION 1)
  endif()
  if(NOT ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/games)
  endif()

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}-generated)
  set(assets "")
  foreach(asset IN LISTS ARG_ASSETS)
    cmake_path(ABSOLUTE_PATH asset)
    list(APPEND assets ${asset})
  endforeach()
  set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedAssets.cmake)
  add_custom_command(
    OUTPUT ${generated}/assets.c ${generated}/assets.h
    COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=${generated}/assets -P ${embed}
    DEPENDS ${assets} ${embed}
    VERBATIM)

  add_library(${name} MODULE ${ARG_SOURCES} ${generated}/assets.c)
  target_link_libraries(${name} PRIVATE reprise_sdk ${ARG_USES} m)
  target_include_directories(${name} PRIVATE ${generated})
  target_compile_options(${name} PRIVATE -ffp-contract=off -fwrapv -fsigned-char)
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}-${ARG_VERSION} C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${ARG_OUTPUT_DIRECTORY})
endfunction()
