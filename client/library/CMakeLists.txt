# The client library: client/online and all that it uses, as one shared library with one header.

set(parts reprise_native reprise_online reprise_format reprise_udp reprise_net reprise_sys
          reprise_sandbox reprise_core)
set(offered online/client.h format/replay_file.h core/bot.h core/descriptor.h core/latch.h
            core/recording.h library/plain_calls.h)
set(header ${PROJECT_BINARY_DIR}/include/reprise/client.h)
set(roots ${CMAKE_CURRENT_SOURCE_DIR}/.. ${CMAKE_CURRENT_SOURCE_DIR}/../../common)
file(GLOB headers *.h ../online/*.h ../../common/*/*.h)
add_custom_command(
  OUTPUT ${header} exports.def exports.map hidden_sizes.h
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${offered}" "-DROOTS=${roots}" -DOUTPUT=${header}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/JoinHeaders.cmake
  DEPENDS ${headers} JoinHeaders.cmake offer.awk interface.txt
  COMMENT "Writing the client library's header"
  VERBATIM)

add_library(reprise_client SHARED inlines.c plain_calls.c ${header})
foreach(part IN LISTS parts)
  target_sources(reprise_client PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(reprise_client PUBLIC reprise_sdk PRIVATE ${parts})
target_include_directories(reprise_client PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                           INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
set_target_properties(reprise_client PROPERTIES
  OUTPUT_NAME reprise-client LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
if(WIN32)
  target_sources(reprise_client PRIVATE exports.def)
  set_target_properties(reprise_client PROPERTIES PREFIX "")
else()
  target_link_options(reprise_client PRIVATE
                      -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()
if(REPRISE_SANITIZERS)
  set(sanitizers -fsanitize=${REPRISE_SANITIZERS})
  target_link_options(reprise_client INTERFACE ${sanitizers})
endif()
configure_file(reprise-client.pc.in ${PROJECT_BINARY_DIR}/reprise-client.pc @ONLY)

# Installs the headers and the file for pkg-config under `folder`.
function(reprise_install_client_library folder)
  install(DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../common/include/
                    ${PROJECT_BINARY_DIR}/include/ DESTINATION ${folder}/include)
  install(FILES ${PROJECT_BINARY_DIR}/reprise-client.pc DESTINATION ${folder}/lib/pkgconfig)
endfunction()
