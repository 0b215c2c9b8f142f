# How Reprise's own code is compiled. Each folder is one target that links only what it may use.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers
                    $<$<BOOL:${REPRISE_WARNINGS_AS_ERRORS}>:-Werror>)
if(REPRISE_SANITIZERS)
  add_compile_options(-fsanitize=${REPRISE_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${REPRISE_SANITIZERS})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The built-in font of both painters.
find_file(REPRISE_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)

# Links `target` to other targets and to pkg-config packages.
function(reprise_link target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;PACKAGES")
  foreach(package IN LISTS ARG_PACKAGES)
    pkg_check_modules(${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
    list(APPEND ARG_USES PkgConfig::${package})
  endforeach()
  target_link_libraries(${target} PUBLIC ${ARG_USES})
endfunction()

# reprise_folder(NAME [USES targets...] [PACKAGES names...])
#
# Makes the library reprise_NAME from the C files of the current folder, and of its linux/ or
# windows/. Its headers are included as "NAME/file.h", through a folder that holds only a link to
# this one. So a target sees the headers of what it uses, directly or not, and no others.
function(reprise_folder name)
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  file(GLOB sources CONFIGURE_DEPENDS *.c ${system}/*.c)
  add_library(reprise_${name} STATIC ${sources})
  set(include ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include}/${name} SYMBOLIC)
  target_include_directories(reprise_${name} PUBLIC $<BUILD_INTERFACE:${include}>)
  reprise_link(reprise_${name} ${ARGN})
endfunction()

# reprise_program(NAME SOURCES files... [USES targets...] [PACKAGES names...])
function(reprise_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES;PACKAGES")
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  reprise_link(${name} USES ${ARG_USES} PACKAGES ${ARG_PACKAGES})
endfunction()

# reprise_add_subfolders([EXCEPT names...]) adds each folder here that has a CMakeLists.txt.
function(reprise_add_subfolders)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "" "EXCEPT")
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(NOT folder IN_LIST ARG_EXCEPT)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()
