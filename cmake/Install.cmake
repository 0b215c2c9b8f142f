# The installed tree, its CMake package and the .deb. Every path in the tree but the systemd unit's
# is relative, so it can be moved. The build tree is a CMake package too.

include(CMakePackageConfigHelpers)

set(public_targets reprise_sdk reprise_kit reprise_client reprise reprise-server)
install(TARGETS ${public_targets} EXPORT Reprise
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib/reprise)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/reprise/ DESTINATION lib/reprise
        FILES_MATCHING PATTERN *.so PATTERN *.wasm PATTERN *-wasm.a)

reprise_install_client_library(.)
install(DIRECTORY common/kit DESTINATION include/reprise FILES_MATCHING PATTERN *.h)
target_include_directories(reprise_sdk INTERFACE $<INSTALL_INTERFACE:include>)
target_include_directories(reprise_kit INTERFACE $<INSTALL_INTERFACE:include/reprise>)

# What reprise_add_game() runs, and what reprise_add_bundle() builds from, laid out as it is here.
foreach(file client/authoring/check/compare_wasm.mjs docs/debian-source.sh web/js/build.js
             web/package.json web/pages/icon.svg web/standalone/PlayPage.cmake
             web/standalone/page.c web/standalone/page.h LICENSE)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION share/reprise/${folder})
endforeach()
install(DIRECTORY client cmake common DESTINATION share/reprise USE_SOURCE_PERMISSIONS
        PATTERN authoring EXCLUDE PATTERN games EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/web/standalone.html DESTINATION share/reprise/web)
install(FILES ${PROJECT_BINARY_DIR}/web/site/site.wasm DESTINATION share/reprise/web/site)

set(package lib/cmake/Reprise)
function(reprise_write_config output scripts shell)
  configure_file(cmake/RepriseConfig.cmake.in ${output}/RepriseConfig.cmake @ONLY)
  write_basic_package_version_file(${output}/RepriseConfigVersion.cmake
                                   COMPATIBILITY AnyNewerVersion)
endfunction()
reprise_write_config(${PROJECT_BINARY_DIR}/${package} ${PROJECT_SOURCE_DIR}
                     ${PROJECT_BINARY_DIR}/web/standalone.html)
export(EXPORT Reprise NAMESPACE Reprise:: FILE ${package}/RepriseTargets.cmake)
reprise_write_config(${PROJECT_BINARY_DIR}/installed-package [[${prefix}/share/reprise]]
                     [[${prefix}/share/reprise/web/standalone.html]])
install(DIRECTORY ${PROJECT_BINARY_DIR}/installed-package/ DESTINATION ${package})
install(EXPORT Reprise NAMESPACE Reprise:: FILE RepriseTargets.cmake DESTINATION ${package})

foreach(program reprise reprise-server)
  set(page ${PROJECT_BINARY_DIR}/man/${program}.1)
  set(template ${PROJECT_SOURCE_DIR}/docs/man/${program}.1.in)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${template} -DOUTPUT=${page} -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
    DEPENDS ${program} ${template} cmake/ManPage.cmake
    VERBATIM)
  add_custom_target(${program}-man ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION share/man/man1)
endforeach()

# systemd needs the program's whole path, which is known only when installing.
install(CODE "set(template [[${PROJECT_SOURCE_DIR}/server/packaging/reprise-server.service]])")
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  string(REPLACE "%" "%%" PROGRAM "${prefix}/bin/reprise-server")
  set(unit "${prefix}/lib/systemd/system/reprise-server.service")
  configure_file("${template}" "$ENV{DESTDIR}${unit}" @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${unit}")
]])
install(DIRECTORY docs DESTINATION share/doc/reprise PATTERN man EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/reprise OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/reprise RENAME copyright)
# The programs have the font built in.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION share/doc/reprise
        RENAME copyright-dejavu OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME reprise)
set(CPACK_PACKAGE_CONTACT "The Reprise project")
set(CPACK_PACKAGE_DESCRIPTION
    "The server, the desktop client, three games, and the SDK for writing more.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SET_DESTDIR ON) # So that the unit names /usr, and not the folder that is packed.
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries, what a game's build runs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "cmake (>= 3.25), make, gcc, libc6-dev, clang, lld, wasi-libc, libclang-rt-14-dev-wasm32, \
wabt, libc++-14-dev-wasm32, libc++abi-14-dev-wasm32")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, fonts-noto-cjk, nodejs")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${PROJECT_SOURCE_DIR}/server/packaging/debian/postinst
    ${PROJECT_SOURCE_DIR}/server/packaging/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
