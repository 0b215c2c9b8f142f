reprise_folder(sys USES reprise_core Threads::Threads ${CMAKE_DL_LIBS} PACKAGES libsodium)
target_compile_definitions(reprise_sys PUBLIC REPRISE_VERSION="${PROJECT_VERSION}")
