# cmake -DFILES=a;b -DOUTPUT=path -P EmbedAssets.cmake
#
# Writes path.c and path.h, which hold each file as an rp_asset named after it (hero.png as
# hero_png), and all of them as the list rp_embedded_assets, or as -DLIST=name.

cmake_policy(VERSION 3.25)
if(NOT LIST)
  set(LIST rp_embedded_assets)
endif()
set(header "// Generated.\n#pragma once\n\n#include <reprise/asset.h>\n\n")
cmake_path(GET OUTPUT FILENAME stem)
set(source "// Generated.\n#include \"${stem}.h\"\n\n")
set(index 0)

# A level brings the images that it uses. They stand in for any listed file of the same name.
set(level_images "")
foreach(file IN LISTS FILES)
  file(GLOB images "${file}-images/*.png")
  list(APPEND level_images ${images})
endforeach()

foreach(file IN LISTS level_images FILES)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  if(DEFINED file_of_${symbol})
    set(earlier "${file_of_${symbol}}")
    file(SHA256 "${earlier}" earlier_hash)
    file(SHA256 "${file}" hash)
    if(hash STREQUAL earlier_hash OR (earlier IN_LIST level_images AND file IN_LIST FILES))
      continue()
    endif()
    message(FATAL_ERROR "${earlier} and ${file} would both be the asset ${symbol}: rename one")
  endif()
  set(file_of_${symbol} "${file}")
  string(TOLOWER "${name}" lower_name)
  file(SIZE "${file}" size)
  file(READ "${file}" hex HEX)

  set(kind DATA)
  set(dimensions "0, 0")
  if(lower_name MATCHES "\\.png$")
    if(NOT hex MATCHES "^89504e470d0a1a0a........49484452(........)(........)")
      message(FATAL_ERROR "${file} is not a PNG image")
    endif()
    set(kind IMAGE)
    set(dimensions "0x${CMAKE_MATCH_1}, 0x${CMAKE_MATCH_2}")
  elseif(lower_name MATCHES "\\.(wav|ogg)$")
    set(kind SOUND)
  elseif(lower_name MATCHES "\\.(ttf|otf)$")
    set(kind FONT)
  elseif(lower_name MATCHES "\\.(jpe?g|gif|bmp|webp|mp3|flac|opus|m4a)$")
    message(WARNING "${name} is embedded only as data: convert it to .png, .wav or .ogg to use it")
  endif()

  # A string compiles many times faster than a list of numbers, and ends in a NUL for text's sake.
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
  string(APPEND header "extern const rp_asset ${symbol};\n")
  string(APPEND source
    "static _Alignas(8) const uint8_t ${symbol}_bytes[] = \"${bytes}\";\n"
    "const rp_asset ${symbol} = {\"${name}\", RP_ASSET_${kind}, ${index}, ${symbol}_bytes, "
    "${size}, ${dimensions}, {0}};\n\n")
  string(APPEND addresses "&${symbol}, ")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE "${OUTPUT}.h" "${header}extern const rp_asset *const ${LIST}[];\n")
# The list is exported, so that a host can tell when a game's descriptor has left it out.
file(WRITE "${OUTPUT}.c" "${source}__attribute__((visibility(\"default\")))\n"
                         "const rp_asset *const ${LIST}[] = {${addresses}0};\n")
