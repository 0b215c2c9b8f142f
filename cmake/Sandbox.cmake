# Building a sandboxed game. Its sources become the rules, a WebAssembly module of their own. The
# native module has those as C, and the browser's build carries them as they are.

# Sets `result` to the bytes that MEMORY stands for, in whole pages.
function(reprise_memory_size result game memory)
  set(size 0)
  if(memory MATCHES "^([1-9][0-9]?[0-9]?[0-9]?[0-9]?)K$")
    math(EXPR size "(${CMAKE_MATCH_1} + 63) / 64 * 65536")
  elseif(memory MATCHES "^([1-9][0-9]?)M$")
    math(EXPR size "${CMAKE_MATCH_1} << 20")
  endif()
  if(size LESS 262144 OR size GREATER 16777216)
    message(FATAL_ERROR "The game ${game} has MEMORY ${memory}: write a size from 256K to 16M")
  endif()
  set(${result} ${size} PARENT_SCOPE)
endfunction()

# Links `objects` into the rules, and adds them to the target `game`. Sets `result` to what the
# game's build is linked from instead.
function(reprise_sandbox result game folder memory objects)
  reprise_memory_size(size ${game} ${memory})
  find_program(REPRISE_WASM2C wasm2c)
  if(NOT REPRISE_WASM2C)
    message(FATAL_ERROR "The sandboxed game ${game} needs wasm2c. On Debian: apt install wabt")
  endif()
  cmake_path(GET REPRISE_WASM2C PARENT_PATH wabt)
  set(libraries -lwasi-emulated-signal)
  if(objects MATCHES "\\.(cc|cpp|cxx)\\.o")
    if(NOT EXISTS ${REPRISE_WASI_INCLUDE}/c++/v1/vector)
      message(FATAL_ERROR "The sandboxed game ${game} has C++, which needs its library. On Debian: "
                          "apt install libc++-14-dev-wasm32 libc++abi-14-dev-wasm32")
    endif()
    list(APPEND libraries -lc++ -lc++abi)
  endif()

  get_property(runtime GLOBAL PROPERTY REPRISE_WASM_RUNTIME)
  cmake_path(GET runtime PARENT_PATH archives)
  cmake_path(SET common NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../common)
  set(module ${common}/sandbox/module)
  math(EXPR stack "(${size} / 32 + 65535) / 65536 * 65536")
  add_custom_command(
    OUTPUT ${folder}/rules.wasm ${folder}/rules.c ${folder}/rules.h
    COMMAND ${REPRISE_WASM_COMPILER} --target=wasm32-wasi -nostartfiles ${objects}
            -Wl,--whole-archive ${archives}/guest-wasm.a -Wl,--no-whole-archive ${libraries}
            -Wl,--no-entry,--strip-debug,--no-demangle,--stack-first,-z,stack-size=${stack}
            -o ${folder}/linked.wasm -Wl,-Map=${folder}/linked.map
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DWABT=${wabt} -DMEMORY=${size}
            -P ${module}/Translate.cmake
    DEPENDS ${objects} ${archives}/guest-wasm.a ${module}/Translate.cmake ${module}/instrument.awk
    COMMENT "Linking the rules of ${game}"
    VERBATIM)

  file(CONFIGURE OUTPUT ${folder}/module.c CONTENT "#include \"${module}/module.c\"\n")
  target_sources(${game} PRIVATE ${folder}/module.c ${folder}/rules.h)
  # Guard pages, not sanitizers, watch this code, and it is too slow to play unless optimised.
  set(options -O2 -g0 -w -fno-sanitize=all -fno-math-errno -fstack-clash-protection)
  set_source_files_properties(${folder}/module.c PROPERTIES
    OBJECT_DEPENDS ${folder}/rules.c
    COMPILE_OPTIONS "${options};-iquote${folder};-iquote${common}")
  reprise_compile_wasm(embedded FOLDER ${folder}/page SOURCES ${module}/embed.c
                       FLAGS -I${folder} DEPENDS ${folder}/rules.wasm)
  set(${result} ${embedded} ${archives}/sandbox-wasm.a PARENT_SCOPE)
endfunction()
