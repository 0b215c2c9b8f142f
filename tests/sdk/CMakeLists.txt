foreach(fault none static static_setup self_pointer table_pointer heap_pointer uninitialised rand
              seeded_rand clock draw_clock draw_state draw_static report_static nan crash
              hang counter same_value report_counter thread_counter)
  reprise_add_game(faulty_${fault} SOURCES faulty.c
                   OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/faulty)
  target_compile_definitions(faulty_${fault} PRIVATE FAULT="${fault}")
endforeach()

reprise_add_game(starter SOURCES ${PROJECT_SOURCE_DIR}/client/authoring/starter/project/starter.c
                 OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
reprise_test_game(starter)

add_executable(own-loop ${PROJECT_SOURCE_DIR}/docs/own-loop/main.c)
target_link_libraries(own-loop PRIVATE Reprise::client)

reprise_c_tests()
reprise_node_tests()
set_tests_properties(sdk/delivery PROPERTIES TIMEOUT 900) # It builds all of Reprise again.
