#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS [TARGET]...]
#
# Runs libFuzzer under ASan and UBSan on the named targets, or on all, for ten minutes each unless
# told otherwise. Corpora grow in build/fuzz/corpus. An input that fails is kept in
# build/fuzz/findings; pass it to build/fuzz/tests/fuzz/fuzz_TARGET to see the failure again.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
targets=("${@:2}")
cmake --preset sanitized -B build/fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang \
  -DREPRISE_SANITIZERS=address,undefined,fuzzer-no-link >/dev/null
((${#targets[@]})) || mapfile -t targets < <(ctest --test-dir build/fuzz -N 2>&1 |
  sed -nE 's|.*Test +#[0-9]+: fuzz/||p')
cmake --build build/fuzz --parallel "$(nproc)" --target "${targets[@]/#/fuzz_}"

status=0
for target in "${targets[@]}"; do
  mkdir -p "build/fuzz/corpus/$target" build/fuzz/findings
  log=build/fuzz/$target.log
  if "build/fuzz/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -timeout=20 \
    -artifact_prefix="build/fuzz/findings/$target-" "build/fuzz/corpus/$target" 2>"$log"; then
    echo "$target: $(grep DONE "$log")"
  else
    echo "$target: failed; see $log" >&2
    status=1
  fi
done
exit "$status"
