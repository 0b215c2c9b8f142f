add_executable(rewinder rewinder.c) # The test also compiles it for arm64.
target_link_libraries(rewinder PRIVATE reprise_sys)

add_executable(costs costs.c) # For tests/bench/sandbox.bench.js.
target_link_libraries(costs PRIVATE reprise_sys)

# The test builds the games as projects of their own. These are for the compiler's and linter's
# checks, and only the linter needs Lua's headers.
set(shove ${PROJECT_SOURCE_DIR}/docs/shove)
add_library(libraries_checked OBJECT ${shove}/shove.c ${shove}/draw.c)
reprise_embed(libraries_checked assets rp_embedded_assets ${CMAKE_CURRENT_SOURCE_DIR}/swarm/rules.lua)
target_link_libraries(libraries_checked PUBLIC Reprise::sdk)
target_compile_definitions(libraries_checked PUBLIC RP_GAME_VERSION=1)
add_library(libraries_linted OBJECT EXCLUDE_FROM_ALL swarm/swarm.c)
target_link_libraries(libraries_linted PRIVATE libraries_checked)
target_include_directories(libraries_linted SYSTEM PRIVATE /usr/include/lua5.4
                           ${CMAKE_CURRENT_BINARY_DIR}/libraries_checked-generated)

reprise_node_tests()
set_tests_properties(libraries/games PROPERTIES TIMEOUT 900) # It fetches and builds two libraries.
