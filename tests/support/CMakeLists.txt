reprise_folder(support USES reprise_format PACKAGES cmocka)
target_compile_definitions(reprise_support PUBLIC
  REPRISE_BUILD="${PROJECT_BINARY_DIR}" REPRISE_SOURCE="${PROJECT_SOURCE_DIR}")
