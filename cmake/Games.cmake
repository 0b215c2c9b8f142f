include(${CMAKE_CURRENT_LIST_DIR}/Wasm.cmake)

# Sets `result` to the absolute paths of the files, which must exist or be made by the build.
function(reprise_find_files result game)
  set(paths "")
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    get_source_file_property(generated ${path} GENERATED)
    if(NOT generated AND NOT EXISTS ${path})
      message(FATAL_ERROR "The game ${game} lists ${path}, which does not exist")
    endif()
    list(APPEND paths ${path})
  endforeach()
  set(${result} ${paths} PARENT_SCOPE)
endfunction()

# Converts each Tiled map NAME.tmx to `folder`/NAME.level, and sets `result` to those files. The
# images that a map uses go to the folder NAME.level-images.
function(reprise_convert_levels result folder)
  set(levels "")
  foreach(map IN LISTS ARGN)
    cmake_path(GET map STEM LAST_ONLY stem)
    set(level ${folder}/${stem}.level)
    add_custom_command(
      OUTPUT ${level}
      COMMAND ${CMAKE_COMMAND} -E rm -rf ${level}-images
      COMMAND Reprise::reprise level ${map} -o ${level} --images ${level}-images
              --depfile ${level}.d
      DEPENDS Reprise::reprise ${map}
      DEPFILE ${level}.d
      COMMENT "Converting the level ${stem}"
      VERBATIM)
    list(APPEND levels ${level})
  endforeach()
  set(${result} ${levels} PARENT_SCOPE)
endfunction()

# reprise_add_game(NAME SOURCES files... [VERSION n] [ASSETS files...] [LEVELS maps...]
#                  [OUTPUT_DIRECTORY folder])
#
# Builds NAME-VERSION.so and NAME-VERSION.wasm into the project's build/games/. The include folders
# and definitions of the target NAME apply to both.
function(reprise_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "VERSION;OUTPUT_DIRECTORY" "SOURCES;ASSETS;LEVELS")
  if(NOT DEFINED ARG_VERSION)
    set(ARG_VERSION 1)
  endif()
  if(NOT ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/games)
  endif()
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_SOURCES OR NOT ARG_VERSION MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "Write reprise_add_game(${name} SOURCES files... [VERSION 1])")
  endif()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}-generated)
  file(MAKE_DIRECTORY ${generated})

  reprise_find_files(assets ${name} ${ARG_ASSETS})
  reprise_find_files(maps ${name} ${ARG_LEVELS})
  reprise_convert_levels(levels ${generated} ${maps})
  list(APPEND assets ${levels})
  set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedAssets.cmake)
  add_custom_command(
    OUTPUT ${generated}/assets.c ${generated}/assets.h
    COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=${generated}/assets -P ${embed}
    DEPENDS ${assets} ${embed}
    COMMENT "Embedding the assets of ${name}"
    VERBATIM)

  add_library(${name} MODULE ${ARG_SOURCES} ${generated}/assets.c)
  target_link_libraries(${name} PRIVATE Reprise::sdk Reprise::kit m)
  target_include_directories(${name} PRIVATE ${generated})
  target_compile_definitions(${name} PRIVATE RP_GAME_VERSION=${ARG_VERSION})
  reprise_arithmetic_flags(arithmetic)
  target_compile_options(${name} PRIVATE ${arithmetic})
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}-${ARG_VERSION} LIBRARY_OUTPUT_DIRECTORY ${ARG_OUTPUT_DIRECTORY}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

  set(includes $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
  set(definitions $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
  reprise_compile_wasm(objects FOLDER ${generated}
    SOURCES ${ARG_SOURCES} ${generated}/assets.c
    FLAGS "-I$<JOIN:${includes},$<SEMICOLON>-I>" "-D$<JOIN:${definitions},$<SEMICOLON>-D>"
    DEPENDS ${generated}/assets.h)
  set(wasm ${ARG_OUTPUT_DIRECTORY}/${name}-${ARG_VERSION}.wasm)
  reprise_link_wasm(${wasm} ${objects})
  target_sources(${name} PRIVATE ${wasm})
  if(TARGET reprise_wasm_runtime)
    add_dependencies(${name} reprise_wasm_runtime)
  endif()
endfunction()
