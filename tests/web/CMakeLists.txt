# Each version has a folder of its own, so that a test can install one and then another.
foreach(version 1 2 3)
  reprise_add_game(runner${version} SOURCES runner.c VERSION ${version}
                   OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/runner${version})
endforeach()

reprise_node_tests()
