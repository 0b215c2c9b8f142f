#!/usr/bin/env bash
# Runs the named benchmarks, or all: the programs in build/bench and the NAME.bench.js files here.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/../.."

declare -A benchmarks
for path in build/bench/* tests/bench/*.bench.js; do
  benchmarks[$(basename "$path" .bench.js)]=$path
done
names=("$@")
((${#names[@]})) || mapfile -t names < <(printf '%s\n' "${!benchmarks[@]}" | sort)

for name in "${names[@]}"; do
  path=${benchmarks[$name]:?"is no benchmark; there are: ${!benchmarks[*]}"}
  printf '\n== %s\n' "$name"
  if [[ $path == *.js ]]; then node "$path"; else "$path"; fi
done
