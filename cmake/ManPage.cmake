# cmake -DPROGRAM=path -DVERSION=n -DTEMPLATE=name.1.in -DOUTPUT=name.1 -P ManPage.cmake
#
# Fills in a man page's commands and options from the program's own help, so that the two agree.

cmake_policy(VERSION 3.25)

function(read_help result)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${help}" PARENT_SCOPE)
endfunction()

# The options at the end of `help`, as tagged paragraphs.
function(format_options result help)
  string(REGEX REPLACE ".*\nOptions:" "" text "${help}")
  string(REGEX REPLACE "\n  (-[^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_help(help)
format_options(OPTIONS "${help}")
string(STRIP "${OPTIONS}" OPTIONS)

string(REGEX MATCHALL "\n  [a-z]+ " commands "${help}")
foreach(command IN LISTS commands)
  string(STRIP "${command}" command)
  read_help(help ${command})
  if(NOT help MATCHES "^Usage: ([^\n]*)\n\n([^\n]*)")
    message(FATAL_ERROR "Cannot read the help of ${command}")
  endif()
  string(APPEND COMMANDS ".SS ${CMAKE_MATCH_1}\n${CMAKE_MATCH_2}")
  string(REGEX REPLACE "\n  (--games|-h,|--help|--version) [^\n]*" "" help "${help}")
  format_options(options "${help}")
  string(APPEND COMMANDS "${options}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)

file(READ ${TEMPLATE} page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "${page}")
