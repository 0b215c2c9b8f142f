reprise_folder(sys USES reprise_core reprise_sandbox Threads::Threads ${CMAKE_DL_LIBS} PACKAGES libsodium)
target_compile_definitions(reprise_sys PUBLIC REPRISE_VERSION="${PROJECT_VERSION}")
