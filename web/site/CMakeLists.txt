# site.wasm is the C that the pages share with the desktop. A game's build is frozen with its
# replays, but this comes with the pages, and so may change with them. To give them more, add its
# source and its functions here.
set(sources playhead.c waiting.c renamer.c error.c hash.c header.c descriptor.c log.c memory.c wire.c)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/common/core/)
list(APPEND sources playhead.c waiting.c renamer.c ${WEB}/wasm/wasi_stubs.c)
set(exports create extend advance ended moving seek pause_at toggle step skip set_speed go_live
            go_to_end loop before)
list(TRANSFORM exports PREPEND -Wl,--export=rp_playhead_)
list(APPEND exports -Wl,--export=rp_page_waiting)
foreach(name create destroy name rewrite)
  list(APPEND exports -Wl,--export=rp_renamer_${name})
endforeach()

reprise_compile_wasm(objects FOLDER ${CMAKE_CURRENT_BINARY_DIR} SOURCES ${sources}
                     FLAGS -std=gnu17 -DNDEBUG -I${PROJECT_SOURCE_DIR}/common
                           -I${PROJECT_SOURCE_DIR}/common/include
                           -isystem ${PROJECT_BINARY_DIR}/wasm/include)
add_custom_command(
  OUTPUT ${site_module}
  COMMAND ${REPRISE_WASM_COMPILER} --target=wasm32-wasi -nostartfiles ${objects} ${exports}
          -Wl,--export=malloc,--export=free,--no-entry,--strip-all,--stack-first -o ${site_module}
  DEPENDS ${objects}
  VERBATIM)
add_custom_target(reprise_site_module DEPENDS ${site_module})
