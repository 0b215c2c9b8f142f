set(game ${PROJECT_SOURCE_DIR}/common/games/heights)
add_library(heights_physics STATIC ${game}/body.c ${game}/tower.c)
target_include_directories(heights_physics PUBLIC ${game}/..)
target_link_libraries(heights_physics PUBLIC reprise_sdk)

reprise_c_tests(USES heights_physics)
reprise_benchmark(resimulate)
reprise_benchmark(rollback)
add_dependencies(heights_physics heights)
