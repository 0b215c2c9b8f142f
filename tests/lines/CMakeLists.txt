set(game ${PROJECT_SOURCE_DIR}/common/games/lines)
add_library(lines_board STATIC ${game}/board.c ${game}/position.c)
target_include_directories(lines_board PUBLIC ${game}/..)
target_link_libraries(lines_board PUBLIC reprise_kit)

reprise_c_tests(USES lines_board)
add_dependencies(lines_board lines)
