add_library(desktop_fixture STATIC fixture.c)
target_link_libraries(desktop_fixture PUBLIC reprise_app reprise_support)

reprise_c_tests(USES desktop_fixture)
reprise_node_tests()
set_tests_properties(desktop/catalog desktop/manager desktop/model desktop/online desktop/window
  PROPERTIES LABELS threads)
reprise_benchmark(desktop USES desktop_fixture)
