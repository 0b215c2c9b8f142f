# Bundles: folders that run on Windows or Linux with nothing installed. Nothing here is built, or
# needs its tools, until its target is asked for.

# reprise_portable_module(RESULT GAME windows|linux)
#
# Compiles the module of a game once more, for a bundle, and sets RESULT to its path. As for its
# WebAssembly, the include folders and definitions of the target GAME apply. Sandboxed rules are
# not built again, so they are the same on every system.
function(reprise_portable_module result game system)
  get_target_property(folder ${game} SOURCE_DIR)
  get_target_property(stem ${game} OUTPUT_NAME)
  get_target_property(listed ${game} SOURCES)
  list(FILTER listed INCLUDE REGEX "\\.(c|cc|cpp|cxx)$")
  file(GLOB sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../common/kit/*.c)
  reprise_arithmetic_flags(flags)
  foreach(source IN LISTS listed)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_property(unused SOURCE ${source} TARGET_DIRECTORY ${game} PROPERTY HEADER_FILE_ONLY)
    get_property(options SOURCE ${source} TARGET_DIRECTORY ${game} PROPERTY COMPILE_OPTIONS)
    if(NOT unused)
      list(APPEND sources ${source})
      list(APPEND flags ${options})
    endif()
  endforeach()
  if(listed MATCHES "\\.(cc|cpp|cxx)")
    list(APPEND sources -l:libstdc++.a)
  endif()

  set(output ${CMAKE_CURRENT_BINARY_DIR}/${system}-modules)
  reprise_wasm_includes(includes ${game} ${output}/include)
  find_file(REPRISE_WASM_RT_HEADER wasm-rt.h)
  if(REPRISE_WASM_RT_HEADER)
    file(CREATE_LINK ${REPRISE_WASM_RT_HEADER} ${output}/include/wasm-rt.h SYMBOLIC)
  endif()
  if(system STREQUAL windows)
    set(module ${output}/${stem}.dll)
    file(CONFIGURE OUTPUT ${output}/include/alloca.h CONTENT "#include <malloc.h>\n") # For wasm2c.
    # Windows's own layout of bit fields would change a state's bytes.
    set(compiler x86_64-w64-mingw32-gcc ${flags} -mno-ms-bitfields -fno-stack-clash-protection
                 -D__USE_MINGW_ANSI_STDIO=1 -static)
  else()
    set(module ${output}/${stem}.so)
    set(compiler gcc ${flags} -fPIC -fvisibility=hidden -ffunction-sections -Wl,--gc-sections)
  endif()
  set(definitions $<TARGET_PROPERTY:${game},COMPILE_DEFINITIONS>)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle/need.sh ${system}
    COMMAND ${compiler} -O2 -w -s -shared "-I$<JOIN:${includes},$<SEMICOLON>-I>"
            "-D$<JOIN:${definitions},$<SEMICOLON>-D>" ${sources} -lm -o ${module}
    DEPENDS ${game}
    COMMENT "Building ${stem} for ${system}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} ${module} PARENT_SCOPE)
endfunction()

# reprise_add_bundle(NAME [TITLE text] [ICON file] [SERVER host[:port]] [GAMES targets...]
#                    [VERSION text])
#
# Adds the targets NAME-windows and NAME-linux, which make NAME-VERSION-windows.zip and
# NAME-VERSION-linux.tar.gz in the project's build folder, and has the target `bundles` make both.
# GAMES is the game NAME unless it is given, and VERSION is the first game's.
function(reprise_add_bundle name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "TITLE;ICON;SERVER;VERSION" "GAMES")
  if(ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES OR NOT name MATCHES "^[a-z][a-z0-9_-]*$")
    message(FATAL_ERROR "Write reprise_add_bundle(${name} [TITLE \"A Title\"] [ICON icon.png] "
                        "[SERVER example.org]), with a name in lower case")
  endif()
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  foreach(default "GAMES;${name}" "TITLE;${name}" "ICON;${root}/web/pages/icon.svg"
                  "SERVER;127.0.0.1:7470")
    list(POP_FRONT default keyword)
    if(NOT DEFINED ARG_${keyword})
      set(ARG_${keyword} ${default})
    endif()
  endforeach()
  reprise_find_files(icon ${name} ${ARG_ICON})
  string(TOLOWER ${icon} icon_name)
  if(NOT icon_name MATCHES "\\.(png|svg)$")
    message(FATAL_ERROR "The bundle ${name} has the ICON ${ARG_ICON}: give a .png or an .svg")
  endif()
  if(NOT ARG_SERVER MATCHES "^ *(https?://)?([A-Za-z0-9.-]+(:[0-9]+)?)(/.*)? *$")
    message(FATAL_ERROR "The bundle ${name} has the SERVER ${ARG_SERVER}: write HOST or HOST:PORT")
  endif()
  set(server ${CMAKE_MATCH_2})
  set(builds "")
  foreach(game IN LISTS ARG_GAMES)
    if(NOT TARGET ${game})
      message(FATAL_ERROR "The bundle ${name} needs reprise_add_game(${game} ...) before it")
    endif()
    get_target_property(stem ${game} OUTPUT_NAME)
    get_target_property(folder ${game} LIBRARY_OUTPUT_DIRECTORY)
    list(APPEND builds ${folder}/${stem}.wasm)
    if(NOT DEFINED ARG_VERSION)
      string(REGEX MATCH "[0-9]+$" ARG_VERSION ${stem})
    endif()
  endforeach()

  get_property(shell GLOBAL PROPERTY REPRISE_PAGE_SHELL)
  get_property(version GLOBAL PROPERTY REPRISE_VERSION)
  string(HEX "${ARG_TITLE}" title)
  file(GLOB licences ${PROJECT_SOURCE_DIR}/LICEN[CS]E* ${PROJECT_SOURCE_DIR}/COPYING*)
  if(NOT TARGET bundles)
    add_custom_target(bundles)
  endif()
  foreach(system windows linux)
    set(modules "")
    foreach(game IN LISTS ARG_GAMES)
      reprise_portable_module(module ${game} ${system})
      list(APPEND modules ${module})
    endforeach()
    set(work ${CMAKE_CURRENT_BINARY_DIR}/${name}-${system}-work)
    file(CONFIGURE OUTPUT ${work}/settings.cmake @ONLY CONTENT [=[
set(NAME @name@)
set(TITLE_HEX @title@)
set(SERVER @server@)
set(ICON [[@icon@]])
set(GAME_FILES [[@modules@;@builds@]])
set(GAME_LICENCES [[@licences@]])
set(PAGE_SHELL [[@shell@]])
set(REPRISE_VERSION @version@)
]=])
    add_custom_target(${name}-${system}
      COMMAND ${root}/cmake/bundle/pack.sh ${system} ${work}
              ${PROJECT_BINARY_DIR}/${name}-${ARG_VERSION}-${system}
      DEPENDS ${modules}
      USES_TERMINAL VERBATIM)
    if(TARGET reprise_site_module)
      add_dependencies(${name}-${system} reprise_site_module)
    endif()
    add_dependencies(bundles ${name}-${system})
  endforeach()
endfunction()
