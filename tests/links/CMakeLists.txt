# `reprise`, playing over a WebSocket as a browser does.
reprise_program(reprise-over-websocket SOURCES ${PROJECT_SOURCE_DIR}/client/main.c websocket_client.c
  USES reprise_commands reprise_links)
target_link_options(reprise-over-websocket PRIVATE
  -Wl,--wrap=rp_enet_client,--wrap=rp_connection_open)

reprise_c_tests(USES reprise_links)
reprise_node_tests()
set_tests_properties(links/websocket links/ice links/cluster PROPERTIES LABELS threads)
