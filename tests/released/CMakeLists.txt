# Today's headers must still build the game's source. The test also builds it with its own.
reprise_add_game(beacon SOURCES 1.0/beacon.c OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/games)

reprise_c_tests(USES reprise_net PACKAGES libsodium)
target_compile_definitions(released_protocol_test PRIVATE
  PACKETS="${CMAKE_CURRENT_SOURCE_DIR}/1.0/packets.txt")
reprise_node_tests()
