# Where the programs look for the games that ship with them.
set(REPRISE_BUNDLED_GAMES ${PROJECT_BINARY_DIR}/lib/reprise/games)

reprise_add_subfolders()
