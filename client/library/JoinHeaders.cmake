# cmake -DHEADERS=a.h;b.h -DROOTS=folders -DOUTPUT=all.h -P JoinHeaders.cmake
#
# Joins headers, after those that they include, into one that keeps only what interface.txt offers.
# Installed apart, they would need an include folder in which "sys/file.h" hides the system's.

cmake_policy(VERSION 3.25)

macro(join header)
  if(NOT "${header}" IN_LIST joined)
    list(APPEND joined ${header})
    find_file(path_${header} ${header} PATHS ${ROOTS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
    file(STRINGS ${path_${header}} includes REGEX "^#include")
    foreach(line IN LISTS includes)
      if(line MATCHES "\"(.*)\"")
        join(${CMAKE_MATCH_1})
      else()
        list(APPEND outside "${line}")
      endif()
    endforeach()
    file(READ ${path_${header}} text)
    string(REGEX REPLACE "#(include|pragma once)[^\n]*\n+" "" text "${text}")
    string(APPEND body "// ---- ${header}\n\n${text}\n")
  endif()
endmacro()

set(joined "")
foreach(each IN LISTS HEADERS)
  join(${each})
endforeach()
list(REMOVE_DUPLICATES outside)
list(SORT outside)
list(JOIN outside "\n" outside)
file(WRITE joined.txt "${body}")
execute_process(COMMAND awk -v folder=. -f ${CMAKE_CURRENT_LIST_DIR}/offer.awk
                        ${CMAKE_CURRENT_LIST_DIR}/interface.txt joined.txt
                OUTPUT_VARIABLE body COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${OUTPUT}
  "// The Reprise client library, for a game with a window of its own. Generated.\n"
  "// Zero each struct that you fill in: `spare` is room for the fields of later releases.\n"
  "#pragma once\n\n${outside}\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
  "${body}#ifdef __cplusplus\n}\n#endif\n")
