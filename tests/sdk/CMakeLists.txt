foreach(fault none static static_setup self_pointer table_pointer heap_pointer uninitialised rand
              seeded_rand clock draw_clock draw_state draw_static report_static nan crash)
  reprise_add_game(faulty_${fault} SOURCES faulty.c
                   OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/faulty)
  target_compile_definitions(faulty_${fault} PRIVATE FAULT="${fault}")
endforeach()

reprise_c_tests()
reprise_node_tests()
