add_subdirectory(simulator)
reprise_c_tests(USES reprise_simulator)
reprise_node_tests()
reprise_benchmark(network USES reprise_simulator)
