# site.wasm is the C that the pages share with the desktop. A game's build is frozen with its
# replays, but this comes with the pages, and so may change with them. To give them more, add its
# source and its functions here.
set(sources ${PROJECT_SOURCE_DIR}/common/core/playhead.c playhead.c)
set(exports create extend advance ended moving seek pause_at toggle step skip set_speed go_live
            go_to_end)
list(TRANSFORM exports PREPEND -Wl,--export=rp_playhead_)

reprise_compile_wasm(objects FOLDER ${CMAKE_CURRENT_BINARY_DIR} SOURCES ${sources}
                     FLAGS -std=gnu17 -DNDEBUG -I${PROJECT_SOURCE_DIR}/common)
add_custom_command(
  OUTPUT ${site_module}
  COMMAND ${REPRISE_WASM_COMPILER} --target=wasm32-wasi -nostartfiles ${objects} ${exports}
          -Wl,--export=free,--no-entry,--strip-all,--stack-first -o ${site_module}
  DEPENDS ${objects}
  VERBATIM)
add_custom_target(reprise_site_module DEPENDS ${site_module})
