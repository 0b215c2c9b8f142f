# The runtime: the core, the kit and the browser's entry points, which every game's WebAssembly has.

function(reprise_wasm_archive archive)
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${CMAKE_AR} qcS ${archive} ${ARGN}
    DEPENDS ${ARGN}
    VERBATIM)
endfunction()

block()
  set(folder ${PROJECT_BINARY_DIR}/wasm)
  set(runtime ${PROJECT_BINARY_DIR}/lib/reprise/runtime-wasm.a)

  # Alone in a folder, because the headers beside it are the native C library's.
  find_file(REPRISE_XXHASH_HEADER xxhash.h REQUIRED)
  configure_file(${REPRISE_XXHASH_HEADER} ${folder}/include/xxhash.h COPYONLY)

  file(GLOB core CONFIGURE_DEPENDS common/core/*.c)
  file(GLOB sources CONFIGURE_DEPENDS common/kit/*.c web/wasm/*.c)
  set(flags -std=gnu17 -isystem ${folder}/include -I${PROJECT_SOURCE_DIR}/common/include
            -I${PROJECT_SOURCE_DIR}/common -I${PROJECT_SOURCE_DIR}/web
            -DREPRISE_VERSION="${PROJECT_VERSION}")
  reprise_compile_wasm(objects FOLDER ${folder} SOURCES ${core} ${sources} FLAGS ${flags})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reprise)
  reprise_wasm_archive(${runtime} ${objects})

  # A sandboxed game has the first of these in its rules, and the second in its build.
  set(guest ${PROJECT_BINARY_DIR}/lib/reprise/guest-wasm.a)
  set(sandbox ${PROJECT_BINARY_DIR}/lib/reprise/sandbox-wasm.a)
  file(GLOB sources CONFIGURE_DEPENDS common/sandbox/guest/*.c)
  reprise_compile_wasm(guest_objects FOLDER ${folder}/guest SOURCES ${sources} FLAGS ${flags})
  file(GLOB kit CONFIGURE_DEPENDS common/kit/*.c)
  list(LENGTH core core_count)
  list(LENGTH kit kit_count)
  list(SUBLIST objects ${core_count} ${kit_count} kit_objects)
  reprise_wasm_archive(${guest} ${guest_objects} ${kit_objects})
  file(GLOB sources CONFIGURE_DEPENDS common/sandbox/*.c web/wasm/sandbox/engine.c)
  reprise_compile_wasm(host_objects FOLDER ${folder}/sandbox SOURCES ${sources} FLAGS ${flags})
  reprise_compile_wasm(game_object FOLDER ${folder}/sandbox SOURCES web/wasm/sandbox/game.c
                       FLAGS ${flags})
  reprise_wasm_archive(${sandbox} ${host_objects} ${game_object})
  set_property(GLOBAL PROPERTY REPRISE_WASM_SANDBOX ${host_objects})

  add_custom_target(reprise_wasm_runtime ALL DEPENDS ${runtime} ${guest} ${sandbox})
  set_property(GLOBAL PROPERTY REPRISE_WASM_RUNTIME ${runtime})
  list(SUBLIST objects 0 ${core_count} core_objects)
  set_property(GLOBAL PROPERTY REPRISE_WASM_CORE ${core_objects}) # For the site's own modules.
endblock()
