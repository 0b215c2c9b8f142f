# The test compiles these many ways. This build of them is for the compiler's and linter's checks.
add_library(golden_player OBJECT fused.c player.c)
target_link_libraries(golden_player PRIVATE reprise_sys)

reprise_arithmetic_flags(arithmetic)
file(GENERATE OUTPUT arithmetic-flags.txt CONTENT "${arithmetic}")

reprise_node_tests()
