# The player's program alone, for Windows or Linux, and the folder around it. pack.sh builds this.

cmake_minimum_required(VERSION 3.25)
include(${CMAKE_BINARY_DIR}/settings.cmake)
project(ReprisePlayer VERSION ${REPRISE_VERSION} LANGUAGES C)
get_filename_component(root ../.. ABSOLUTE)
set(REPRISE_PLAYER_ONLY ON)

set(CMAKE_C_FLAGS_RELEASE "-O2 -ffunction-sections")
add_link_options(-Wl,--gc-sections)
list(APPEND CMAKE_FIND_ROOT_PATH ${DEPENDENCIES})
set(ENV{PKG_CONFIG_PATH} ${DEPENDENCIES}/lib/pkgconfig)
include(../Folders.cmake)
include(../Games.cmake)
if(WIN32)
  set(ENV{PKG_CONFIG_LIBDIR} ${DEPENDENCIES}/lib/pkgconfig)
  # The compiler would check formats against Microsoft's printf(), which is not the one in use.
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include;${root}/common/sys/windows/posix.h;-Wno-format>")
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _WIN32_WINNT=0x0601)
  add_link_options(-static)
endif()
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/lib)

add_subdirectory(${root}/common common)

# Reprise's own build has made the page that `render` fills in.
cmake_path(REPLACE_FILENAME PAGE_SHELL site/site.wasm OUTPUT_VARIABLE site_module)
add_library(reprise_standalone STATIC ${root}/web/standalone/page.c)
target_include_directories(reprise_standalone PUBLIC ${root}/web)
reprise_link(reprise_standalone USES reprise_core PACKAGES libsodium)
reprise_embed(reprise_standalone shell rp_shells ${PAGE_SHELL} ${site_module})

add_subdirectory(${root}/client client EXCLUDE_FROM_ALL)
set_target_properties(reprise PROPERTIES OUTPUT_NAME ${NAME} EXCLUDE_FROM_ALL OFF)

# The title, the icon and the server.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ICON})
set(icon ${PROJECT_BINARY_DIR}/icon.png)
if(ICON MATCHES "\\.[Ss][Vv][Gg]$")
  execute_process(COMMAND rsvg-convert -w 256 -h 256 -o ${icon} ${ICON} COMMAND_ERROR_IS_FATAL ANY)
else()
  configure_file(${ICON} ${icon} COPYONLY)
endif()
file(READ ${icon} ICON_HEX HEX)
if(NOT ICON_HEX MATCHES "^89504e47")
  message(FATAL_ERROR "${ICON} is not a PNG image")
endif()
string(REGEX REPLACE ".." "\\\\x\\0" ICON_BYTES ${ICON_HEX})
string(REGEX REPLACE ".." "\\\\x\\0" TITLE_BYTES ${TITLE_HEX})
# A game's own has data of its own, so that its settings and server are not another's.
set(IS_ONE_GAME true)
set(DATA_FOLDER reprise-${NAME})
if(NAME STREQUAL reprise)
  set(IS_ONE_GAME false)
  set(DATA_FOLDER reprise)
endif()
configure_file(bundle.c.in bundle.c @ONLY)
target_sources(reprise PRIVATE ${PROJECT_BINARY_DIR}/bundle.c)

if(WIN32)
  enable_language(RC)
  execute_process(COMMAND icotool -c -r ${icon} -o ${PROJECT_BINARY_DIR}/icon.ico
                  COMMAND_ERROR_IS_FATAL ANY)
  string(SHA1 ICON_HASH ${ICON_HEX})
  configure_file(program.rc.in program.rc @ONLY)
  target_sources(reprise PRIVATE ${PROJECT_BINARY_DIR}/program.rc)
  # No console, and as much stack as on Linux, in each thread.
  target_link_options(reprise PRIVATE -mwindows -Wl,--stack,8388608)
endif()

# The folder.

install(TARGETS reprise RUNTIME DESTINATION .)
install(FILES ${GAME_FILES} DESTINATION games)
install(DIRECTORY ${DEPENDENCIES}/licences DESTINATION .)
install(FILES ${root}/LICENSE DESTINATION licences RENAME reprise.txt)
set(packages fonts-dejavu-core wasi-libc wabt)
if(WIN32)
  install(FILES ${DEPENDENCIES}/lib/libfribidi-0.dll DESTINATION .)
  list(APPEND packages mingw-w64-common libz-mingw-w64)
else()
  install(FILES ${DEPENDENCIES}/lib/libfribidi.so.0 DESTINATION lib)
  configure_file(start.sh.in start.sh @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/start.sh DESTINATION .)
endif()
foreach(package IN LISTS packages)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licences RENAME ${package}.txt)
endforeach()

if(IS_ONE_GAME)
  install(FILES ${GAME_LICENCES} DESTINATION .)
else()
  set_target_properties(reprise_client PROPERTIES EXCLUDE_FROM_ALL OFF)
  reprise_install_client_library(library)
  install(TARGETS reprise_client RUNTIME DESTINATION library/lib LIBRARY DESTINATION library/lib
          ARCHIVE DESTINATION library/lib)
endif()
