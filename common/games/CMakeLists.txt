# Where the programs look for the games that ship with them.
set(REPRISE_BUNDLED_GAMES ${PROJECT_BINARY_DIR}/lib/reprise/games)

reprise_add_subfolders()

# All that it takes to play, without the tests.
add_custom_target(programs)
add_dependencies(programs reprise reprise-server heights caverns lines)
