# The client library: client/online and all that it uses, as one shared library with one header.

set(parts reprise_native reprise_online reprise_format reprise_udp reprise_net reprise_sys
          reprise_sandbox reprise_core)
set(offered online/client.h format/replay_file.h core/bot.h core/descriptor.h core/latch.h
            core/recording.h)
set(header ${PROJECT_BINARY_DIR}/include/reprise/client.h)
set(roots ${PROJECT_SOURCE_DIR}/client ${PROJECT_SOURCE_DIR}/common)
file(GLOB headers ../online/*.h ../../common/*/*.h)
add_custom_command(
  OUTPUT ${header}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${offered}" "-DROOTS=${roots}" -DOUTPUT=${header}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/JoinHeaders.cmake
  DEPENDS ${headers} JoinHeaders.cmake
  COMMENT "Joining the client library's headers"
  VERBATIM)
add_custom_target(reprise_client_header DEPENDS ${header})

add_library(reprise_client SHARED)
add_dependencies(reprise_client reprise_client_header)
foreach(part IN LISTS parts)
  target_sources(reprise_client PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(reprise_client PUBLIC reprise_sdk PRIVATE ${parts})
target_include_directories(reprise_client INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
if(REPRISE_SANITIZERS)
  target_link_options(reprise_client INTERFACE -fsanitize=${REPRISE_SANITIZERS})
endif()
set_target_properties(reprise_client PROPERTIES
  LINKER_LANGUAGE C OUTPUT_NAME reprise-client LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
