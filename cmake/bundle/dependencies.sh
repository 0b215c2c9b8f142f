#!/usr/bin/env bash
# dependencies.sh windows|linux FOLDER
#
# Builds the libraries that a bundle carries from Debian's source packages, with Debian's fixes,
# into FOLDER/SYSTEM. A library is built again only when its recipe here changes. Delete FOLDER to
# take newer fixes.
set -euo pipefail
shopt -s globstar nullglob

[[ $# == 2 && $1 =~ ^(windows|linux)$ ]] || { echo "usage: $0 windows|linux FOLDER" >&2 && exit 2; }
here=$(dirname "$(realpath "$0")")
system=$1
cache=$(realpath -m -- "$2")
prefix=$cache/$system
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
tools=
[[ $system == linux ]] || tools=x86_64-w64-mingw32-
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

on() { [[ $system == "$1" ]]; }

# compile FLAG... -- SOURCE...
compile() {
  local flags=()
  while [[ $1 != -- ]]; do flags+=("$1") && shift; done
  realpath -z "${@:2}" | (cd "$work" && xargs -0 -n 4 -P "$jobs" \
    "${tools}gcc" -c -O2 -w -fPIC -fvisibility=hidden -ffunction-sections -DNDEBUG "${flags[@]}")
}

# describe PACKAGE CFLAGS LIBS [REQUIRES] writes its file for pkg-config.
describe() {
  cat >"$PKG_CONFIG_PATH/$1.pc" <<END
prefix=\${pcfiledir}/../..
Name: $1
Description: $1
Version: 0
Cflags: -I\${prefix}/include $2
Libs: -L\${prefix}/lib $3
Requires: ${4:-}
END
}

# archive NAME HEADER... installs what was compiled as libNAME.a.
archive() {
  rm -f "$prefix/lib/lib$1.a"
  "${tools}ar" rcs "$prefix/lib/lib$1.a" "$work"/*.o
  cp -r "${@:2}" "$prefix/include/"
}

with_cmake() {
  cmake -S . -B "$work" -G Ninja --toolchain "$here/$system.cmake" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_FLAGS_RELEASE="-O2 -w -ffunction-sections -DNDEBUG" -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib "$@"
  cmake --build "$work" --parallel "$jobs" --target install
}

# A recipe runs in its package's sources. Most libraries need only a few definitions, and compile in
# less time than their own scripts take to configure.

build_xxhash() {
  compile -- xxhash.c xxh_x86dispatch.c
  archive xxhash xxhash.h xxh_x86dispatch.h
  describe libxxhash "" -lxxhash
}

build_utf8proc() {
  compile -DUTF8PROC_STATIC -- utf8proc.c
  archive utf8proc utf8proc.h
  describe libutf8proc -DUTF8PROC_STATIC -lutf8proc
}

build_jansson() {
  with_cmake -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
}

build_enet() {
  compile -I"$PWD/include" -DHAS_{FCNTL,POLL,GETADDRINFO,GETNAMEINFO,INET_PTON,INET_NTOP}=1 \
    -DHAS_{MSGHDR_FLAGS,SOCKLEN_T}=1 -- ./*.c
  archive enet include/enet
  describe libenet "" "-lenet $(on linux || echo -lws2_32 -lwinmm)"
}

build_libsodium() {
  local include=$work/include features=(-DHAVE_{TI_MODE,INLINE_ASM,ATOMIC_OPS})
  on windows || features+=(-D_GNU_SOURCE -DHAVE_{PTHREAD,SYS_RANDOM_H,GETRANDOM,EXPLICIT_BZERO})
  cp -r src/libsodium/include "$include"
  cp builds/msvc/version.h "$include/sodium/"
  compile -I"$include/sodium" -DCONFIGURED=1 -DSODIUM_STATIC -DNATIVE_LITTLE_ENDIAN \
    -fno-strict-aliasing -fno-strict-overflow "${features[@]}" -- src/libsodium/**/*.c
  archive sodium "$include"/sodium{,.h}
  describe libsodium -DSODIUM_STATIC -lsodium
}

# The LGPL lets users replace it, so it is a shared library, and comes with its sources.
build_fribidi() {
  local definitions=(-DDONT_HAVE_FRIBIDI_CONFIG_H -DFRIBIDI_LIB_STATIC) lib=$prefix/lib
  compile -I"$PWD/lib" "${definitions[@]}" -DHAVE_{STDLIB_H,STRING_H,STRINGIZE} -DSTDC_HEADERS \
    -fvisibility=default -- lib/*.c
  if on windows; then
    "${tools}gcc" -shared -s -static "$work"/*.o -o "$lib/libfribidi-0.dll" \
      -Wl,--out-implib,"$lib/libfribidi.a"
  else
    gcc -shared -s "$work"/*.o -o "$lib/libfribidi.so.0" -Wl,-soname,libfribidi.so.0
    ln -sf libfribidi.so.0 "$lib/libfribidi.so"
  fi
  cp lib/fribidi*.h "$prefix/include/"
  tar -czf "$prefix/licences/fribidi-source.tar.gz" COPYING lib
  describe fribidi "${definitions[*]}" -lfribidi
}

build_curl() {
  compile -Os -I"$PWD/include" -I"$PWD/lib" -DBUILDING_LIBCURL -DCURL_STATICLIB -DHTTP_ONLY \
    -DUSE_SCHANNEL -DUSE_WINDOWS_SSPI -DENABLE_IPV6 -DCURL_DISABLE_{LDAP,NTLM,CRYPTO_AUTH} \
    -- lib/**/*.c
  archive curl include/curl
  describe libcurl -DCURL_STATICLIB "-lcurl -lws2_32 -lcrypt32 -lbcrypt"
}

build_freetype() {
  with_cmake -DFT_REQUIRE_ZLIB=ON -DFT_DISABLE_{BZIP2,PNG,HARFBUZZ,BROTLI}=ON
  describe freetype2 "-I\${prefix}/include/freetype2" "-lfreetype -l:libz.a"
}

build_harfbuzz() {
  read -ra freetype < <(pkg-config --cflags freetype2)
  compile -O1 -fno-exceptions -fno-rtti -fno-threadsafe-statics "${freetype[@]}" -DHAVE_FREETYPE \
    -DHAVE_FT_{GET_VAR_BLEND_COORDINATES,DONE_MM_VAR,GET_TRANSFORM} -DHB_NO_AAT -DHB_NO_MT \
    -- src/harfbuzz.cc
  archive harfbuzz src/hb*.h
  describe harfbuzz "" -lharfbuzz freetype2
}

# On Linux it loads X11 or Wayland, and a sound system, if it finds them when it runs.
build_libsdl2() {
  with_cmake -DSDL_{SHARED,TEST,SENSOR,VULKAN,KMSDRM,RENDER_D3D12,LIBSAMPLERATE}=OFF \
    -DSDL_{SNDIO,OSS,JACK,NAS,ESD,ARTS,DISKAUDIO}=OFF -DSDL_STATIC_PIC=ON -DSDL2_DISABLE_SDL2MAIN=ON
  local libraries="-lm -ldl -lpthread"
  on linux || libraries=$(echo -l{gdi32,winmm,imm32,ole32,oleaut32,version,uuid,setupapi,dinput8})
  describe sdl2 "-I\${prefix}/include/SDL2 -DSDL_MAIN_HANDLED" "-lSDL2 $libraries"
}

build_libsdl2-ttf() {
  read -ra freetype < <(pkg-config --cflags freetype2)
  compile -I"$prefix"/include{,/SDL2} "${freetype[@]}" -DTTF_USE_HARFBUZZ=1 -- SDL_ttf.c
  archive SDL2_ttf SDL_ttf.h
  describe SDL2_ttf "" -lSDL2_ttf "sdl2 harfbuzz"
}

build_libsdl2-image() {
  compile -I"$prefix/include/SDL2" -DLOAD_PNG -DUSE_STBIMAGE -DSDL_IMAGE_SAVE_JPG=0 -- IMG*.c
  archive SDL2_image SDL_image.h
  describe SDL2_image "" -lSDL2_image sdl2
}

build_libsdl2-mixer() {
  compile -I"$prefix/include/SDL2" -I"$PWD"/{include,src,src/codecs} -DMUSIC_WAV -DMUSIC_OGG \
    -DOGG_USE_STB -- src/*.c src/codecs/*.c
  archive SDL2_mixer include/SDL_mixer.h
  describe SDL2_mixer "" -lSDL2_mixer sdl2
}

# provide PACKAGE LICENCE [OPTION]...    The options are those of debian-source.sh.
provide() {
  local package=$1 stamp=$prefix/built/$1 sources=$cache/sources/$1 recipe
  recipe=$(declare -f "build_$package" compile describe archive with_cmake)
  [[ ! -e $stamp || $(<"$stamp") != "$recipe" ]] || return 0
  echo "Building $package for $system" >&2
  sh "$here/../../docs/debian-source.sh" --patched "${@:3}" "$package" "$sources"
  work=$prefix/work
  rm -rf "$work" "$stamp"
  mkdir "$work"
  cd "$sources"
  trap 'tail -n 40 "$prefix/log" >&3' EXIT
  "build_$package" >"$prefix/log" 2>&1
  trap - EXIT
  cp "$2" "$prefix/licences/$package.txt"
  rm -rf "$work"
  echo "$recipe" >"$stamp"
}

mkdir -p "$prefix"/{include,lib/pkgconfig,licences,built}
exec 3>&2 4>"$prefix/lock"
flock 4
provide xxhash LICENSE
provide utf8proc LICENSE.md
provide jansson LICENSE
provide enet LICENSE --release trixie # For 1.3.18, which mends the handling of large datagrams.
provide libsodium LICENSE
provide fribidi COPYING
if on windows; then # Every Linux desktop has these two.
  provide curl COPYING
  provide freetype docs/FTL.TXT
fi
provide harfbuzz COPYING
provide libsdl2 LICENSE.txt
provide libsdl2-ttf LICENSE.txt
provide libsdl2-image LICENSE.txt
provide libsdl2-mixer LICENSE.txt
