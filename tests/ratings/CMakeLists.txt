reprise_c_tests(USES reprise_simulator)
reprise_node_tests()
set_tests_properties(ratings/play ratings/openskill PROPERTIES LABELS threads)
