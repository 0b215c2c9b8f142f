cmake_minimum_required(VERSION 3.25)
project(Reprise VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Online play, replays and spectating for deterministic games")

option(REPRISE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(REPRISE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
set(REPRISE_SANITIZERS "" CACHE STRING "The value of -fsanitize, such as address,undefined")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Folders.cmake)
include(cmake/Games.cmake)
include(cmake/WasmRuntime.cmake)

# The built-in font of both painters.
find_file(REPRISE_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)

add_subdirectory(common)
add_subdirectory(web)
add_subdirectory(client)
add_subdirectory(server)
include(cmake/PublicTargets.cmake)
add_subdirectory(common/games)
if(REPRISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
