# `reprise`, playing over a WebSocket as a browser does.
reprise_program(reprise-over-websocket SOURCES ${PROJECT_SOURCE_DIR}/client/main.c websocket_client.c
  USES reprise_commands reprise_links)
target_link_options(reprise-over-websocket PRIVATE
  -Wl,--wrap=rp_enet_client,--wrap=rp_connection_move)

reprise_node_tests()
