# The runtime: the core, the kit and the browser's entry points, which every game's WebAssembly has.

block()
  set(folder ${PROJECT_BINARY_DIR}/wasm)
  set(runtime ${PROJECT_BINARY_DIR}/lib/reprise/runtime-wasm.a)

  # Alone in a folder, because the headers beside it are the native C library's.
  find_file(REPRISE_XXHASH_HEADER xxhash.h REQUIRED)
  configure_file(${REPRISE_XXHASH_HEADER} ${folder}/include/xxhash.h COPYONLY)

  file(GLOB core CONFIGURE_DEPENDS common/core/*.c)
  file(GLOB sources CONFIGURE_DEPENDS common/kit/*.c web/wasm/*.c)
  reprise_compile_wasm(objects FOLDER ${folder}
    SOURCES ${core} ${sources}
    FLAGS -std=gnu17 -isystem ${folder}/include -I${PROJECT_SOURCE_DIR}/common/include
          -I${PROJECT_SOURCE_DIR}/common -I${PROJECT_SOURCE_DIR}/web
          -DREPRISE_VERSION="${PROJECT_VERSION}")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reprise)
  add_custom_command(
    OUTPUT ${runtime}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${runtime}
    COMMAND ${CMAKE_AR} qcS ${runtime} ${objects}
    DEPENDS ${objects}
    VERBATIM)
  add_custom_target(reprise_wasm_runtime ALL DEPENDS ${runtime})
  set_property(GLOBAL PROPERTY REPRISE_WASM_RUNTIME ${runtime})
  list(LENGTH core core_count)
  list(SUBLIST objects 0 ${core_count} core_objects)
  set_property(GLOBAL PROPERTY REPRISE_WASM_CORE ${core_objects}) # For the site's own modules.
endblock()
