include_directories(${PROJECT_SOURCE_DIR}/common) # For the game's own header.
reprise_c_tests(USES reprise_kit)
