# One game as its author might build it over time, each build in a folder of its own.
foreach(build first retitled rules_changed report_changed crashing second_version)
  reprise_add_game(tally_${build} SOURCES tally.c
                   OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/tally/${build})
  target_compile_definitions(tally_${build} PRIVATE BUILD=${build})
endforeach()

add_library(population STATIC population.c)
target_link_libraries(population PUBLIC reprise_archive)
target_compile_definitions(population PRIVATE TALLY="${PROJECT_BINARY_DIR}/tests/tally/first")
add_dependencies(population tally_first)

reprise_c_tests(USES population reprise_http)
reprise_node_tests()
set_tests_properties(server/live server/feed server/api server/spectators server/admin
                     server/players server/operators
                     server/durability server/sockets server/trouble server/upload PROPERTIES LABELS threads)

add_executable(populate populate.c)
target_link_libraries(populate PRIVATE population)
add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE reprise_format)
