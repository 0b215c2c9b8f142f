# Players get the sound build, so that only the server meets the faults.
foreach(build sound faulty)
  reprise_add_game(fragile_${build} SOURCES fragile.c
                   OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fragile/${build})
  target_compile_options(fragile_${build} PRIVATE -fno-sanitize=all) # The guard must find them.
endforeach()
target_compile_definitions(fragile_faulty PRIVATE FAULTY)
reprise_node_tests()
