add_library(tiled_maps STATIC maps.c)
reprise_link(tiled_maps USES reprise_support reprise_tiled)

reprise_c_tests(USES tiled_maps)
reprise_node_tests()
reprise_benchmark(levels USES tiled_maps)
