add_library(reprise_sdk INTERFACE)
target_include_directories(reprise_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

reprise_add_subfolders(EXCEPT games)
