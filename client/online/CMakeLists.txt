reprise_folder(online USES reprise_net reprise_format)

# Browsers run the protocol too, so it must go on compiling as WebAssembly.
find_file(REPRISE_SODIUM_HEADER sodium.h REQUIRED)
cmake_path(REMOVE_EXTENSION REPRISE_SODIUM_HEADER OUTPUT_VARIABLE sodium_folder)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/wasm)
file(COPY ${REPRISE_SODIUM_HEADER} ${sodium_folder} DESTINATION ${folder})
file(GLOB sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/common/net/*.c)
reprise_compile_wasm(objects FOLDER ${folder} SOURCES ${sources}
  FLAGS -std=gnu17 -isystem ${folder} -I${PROJECT_SOURCE_DIR}/client -I${PROJECT_SOURCE_DIR}/common
        -I${PROJECT_SOURCE_DIR}/common/include)
add_custom_target(reprise_online_wasm ALL DEPENDS ${objects})
