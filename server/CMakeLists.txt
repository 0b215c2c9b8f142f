# server_embed(TARGET LIST FILES...) gives a target the files as the list of rp_asset LIST.
function(server_embed target list)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${list})
  set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
  add_custom_command(
    OUTPUT ${output}.c ${output}.h
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -DLIST=${list} -P ${embed}
    DEPENDS ${ARGN} ${embed}
    VERBATIM)
  target_sources(${target} PRIVATE ${output}.c)
endfunction()

reprise_add_subfolders()
reprise_program(reprise-server SOURCES main.c serve.c metrics.c
  USES reprise_admin reprise_host reprise_http)
