#!/usr/bin/env bash
# Checks the C++ with clang-format and clang-tidy, after a build with the fakes. --fix formats it.
set -euo pipefail
cd "$(dirname "$0")/../packages/native"

sources=$(find cpp test -name build -prune -o \( -name '*.cc' -o -name '*.h' \) -print)
if [ "${1:-}" = --fix ]; then
  xargs clang-format -i <<<"$sources"
  exit
fi
xargs clang-format --dry-run --Werror <<<"$sources"

# It checks the build's batches. The analyzer enters included files only from one named UnifiedSource.
tidy() {
  local batch
  mkdir -p "$1/tidy"
  sed 's/_cxx\.cxx/_UnifiedSource.cc/g' "$1/compile_commands.json" >"$1/tidy/compile_commands.json"
  sed -nE 's/^ *"file": "(.*)_cxx\.cxx",?$/\1/p' "$1/compile_commands.json" | while read -r batch; do
    sed '/^#include/s|$| // NOLINT(bugprone-suspicious-include)|' "${batch}_cxx.cxx" >"${batch}_UnifiedSource.cc"
    echo "${batch}_UnifiedSource.cc"
  done | xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy --quiet -p "$1/tidy"
}
tidy build
tidy test/fakes/build
