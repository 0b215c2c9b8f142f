reprise_node_tests()
set_tests_properties(end_to_end/match PROPERTIES LABELS threads)
