# Games that exist only to be tested with. Pass this folder to --games.
set(REPRISE_TEST_GAMES ${PROJECT_BINARY_DIR}/tests/modules)

# Has `./dev test --quick` run a test. Deferred, as a folder may yet set the test's other labels.
function(reprise_label_quick test)
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL set_property TEST ${test} APPEND PROPERTY LABELS quick)")
endfunction()

# reprise_c_tests([USES targets...] [PACKAGES names...])
#
# Makes each NAME_test.c of the current folder a cmocka program, run by ctest as FOLDER/NAME.
# All count as quick.
function(reprise_c_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
  foreach(source IN LISTS sources)
    string(REPLACE _test.c "" name ${source})
    add_executable(${folder}_${name}_test ${source})
    target_link_libraries(${folder}_${name}_test PUBLIC reprise_support)
    reprise_link(${folder}_${name}_test ${ARGN})
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name}_test)
    reprise_label_quick(${folder}/${name})
  endforeach()
endfunction()

# Makes each NAME.test.js of the current folder a test under Node's runner, run as FOLDER/NAME.
# One that needs no browser, window, package or long wait says so with the line "// Label: quick".
function(reprise_node_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test.js)
  foreach(source IN LISTS sources)
    string(REPLACE .test.js "" name ${source})
    add_test(NAME ${folder}/${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    set_tests_properties(${folder}/${name} PROPERTIES
      ENVIRONMENT REPRISE_BUILD=${PROJECT_BINARY_DIR})
    file(STRINGS ${source} quick REGEX "^// Label: quick$")
    if(quick)
      reprise_label_quick(${folder}/${name})
    endif()
  endforeach()
endfunction()

# reprise_benchmark(NAME [USES targets...] [PACKAGES names...]) builds NAME.c for ./dev bench.
function(reprise_benchmark name)
  add_executable(bench_${name} ${name}.c)
  set_target_properties(bench_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_link_libraries(bench_${name} PUBLIC reprise_support)
  reprise_link(bench_${name} ${ARGN})
endfunction()

reprise_add_subfolders(EXCEPT bundles)
add_subdirectory(bundles) # After the games that it builds again.
