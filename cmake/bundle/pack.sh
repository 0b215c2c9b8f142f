#!/usr/bin/env bash
# pack.sh windows|linux WORK BUNDLE
#
# Builds the player's program in WORK, with the settings.cmake there, fills the folder BUNDLE, and
# packs that as BUNDLE.zip or BUNDLE.tar.gz.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
system=$1 work=$2 bundle=$3
cache=${XDG_CACHE_HOME:-$HOME/.cache}/reprise

"$here/need.sh" "$system"
"$here/dependencies.sh" "$system" "$cache"
cmake -S "$here" -B "$work" -G Ninja --toolchain "$here/$system.cmake" --log-level=WARNING \
  -DCMAKE_BUILD_TYPE=Release -DDEPENDENCIES="$cache/$system" >/dev/null
cmake --build "$work" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
rm -rf "$bundle"
cmake --install "$work" --prefix "$bundle" --strip >/dev/null

cd "$(dirname "$bundle")"
if [[ $system == windows ]]; then
  archive=$bundle.zip
  cmake -E tar cf "$archive" --format=zip "$(basename "$bundle")"
else
  archive=$bundle.tar.gz
  tar -czf "$archive" --owner=0 --group=0 "$(basename "$bundle")"
fi
echo "Made $archive"
