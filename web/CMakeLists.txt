# The pages are put together when CMake configures, so that they need no bundler.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.html *.css *.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(WEB ${CMAKE_CURRENT_SOURCE_DIR})

# Sets `result` to the named modules of js/ and all that they import.
function(reprise_web_modules result)
  set(found "")
  set(waiting ${ARGN})
  while(waiting)
    list(POP_FRONT waiting module)
    if(NOT module IN_LIST found)
      list(APPEND found ${module})
      set(imports "")
      if(EXISTS ${WEB}/js/${module}) # Or else it comes from a package, and imports nothing.
        file(STRINGS ${WEB}/js/${module} imports REGEX "^(import|}) .*from \"\\./")
      endif()
      string(REGEX MATCHALL "[a-z-]+\\.js" imports "${imports}")
      list(APPEND waiting ${imports})
    endif()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets `result` to the named stylesheets, one after another.
function(reprise_web_styles result)
  set(all "")
  foreach(name IN LISTS ARGN)
    file(READ ${WEB}/styles/${name}.css rules)
    string(APPEND all "${rules}")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Sets `result` to pages/`name`.html, with each {{include other}} replaced by pages/other.html.
function(reprise_web_read result name)
  file(READ ${WEB}/pages/${name}.html text)
  while(text MATCHES "{{include ([a-z]+)}}")
    set(part ${CMAKE_MATCH_1})
    file(READ ${WEB}/pages/${part}.html included)
    string(REPLACE "{{include ${part}}}" "${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Writes `template` to `output` with each {{name}} replaced by that variable.
function(reprise_web_fill template output)
  file(READ ${template} text)
  string(REGEX REPLACE "{{([a-z_]+)}}" "@\\1@" text "${text}")
  string(CONFIGURE "${text}" text @ONLY)
  file(WRITE ${output}.new "${text}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()

file(READ pages/icons.html icons)
set(site_module ${CMAKE_CURRENT_BINARY_DIR}/site/site.wasm)
set(online_module ${CMAKE_CURRENT_BINARY_DIR}/online/online.wasm)
set(nacl_module ${CMAKE_CURRENT_BINARY_DIR}/online/nacl.js)
reprise_add_subfolders()
