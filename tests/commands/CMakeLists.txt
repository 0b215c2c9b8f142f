reprise_node_tests()
