reprise_c_tests(USES reprise_paint)
reprise_node_tests()
reprise_benchmark(painting USES reprise_render)
