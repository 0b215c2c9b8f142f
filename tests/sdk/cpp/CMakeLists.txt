# Built against an installed Reprise by install.test.js.
cmake_minimum_required(VERSION 3.25)
project(drop C CXX)

find_package(Reprise REQUIRED)
add_compile_options(-Wall -Werror)

reprise_add_game(drop SOURCES drop.cpp LEVELS shaft.tmx VERSION 3)
enable_testing()
reprise_test_game(drop)

add_executable(client client.cpp)
target_link_libraries(client PRIVATE Reprise::client)
