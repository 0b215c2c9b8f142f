cmake_minimum_required(VERSION 3.25)
project(own-loop C)

find_package(Reprise 1.0 REQUIRED)

add_executable(own-loop main.c)
target_link_libraries(own-loop PRIVATE Reprise::client)
