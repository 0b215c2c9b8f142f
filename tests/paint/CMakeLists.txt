reprise_c_tests(USES reprise_paint)
reprise_node_tests()
reprise_benchmark(painting USES reprise_render)

add_executable(paint_windows windows.c)
target_link_libraries(paint_windows PRIVATE reprise_support reprise_paint)
add_test(NAME paint/windows COMMAND xvfb-run --auto-servernum $<TARGET_FILE:paint_windows>)
# Mesa's drivers keep memory after they are unloaded. The other tests here look for leaks.
set_tests_properties(paint/windows PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
