reprise_node_tests()
set_tests_properties(cluster/sharing PROPERTIES LABELS threads)
