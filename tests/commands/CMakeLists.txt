reprise_node_tests()

reprise_program(reprise-people SOURCES people.c ${PROJECT_SOURCE_DIR}/client/main.c
                USES reprise_commands)
target_link_options(reprise-people PRIVATE -Wl,--wrap=rp_setup_player,--wrap=rp_client_open)

reprise_program(reprise-leavers SOURCES leavers.c USES reprise_support)
