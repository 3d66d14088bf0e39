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

# Joins the sources that a batch includes. Some checks, and the analyzer, pass over included files.
join_sources() {
  local source
  sed -nE 's/^#include "(.*)"$/\1/p' "$1" | while read -r source; do
    echo "// $source"
    sed -E "s@^#include \"([^/\"]+|\.\./[^\"]+)\"@#include \"${source%/*}/\1\"@" "$source"
  done
}

# A finding names the joined file, where a comment heads each source.
tidy() {
  local batch
  mkdir -p "$1/tidy"
  sed 's/_cxx\.cxx/_joined.cc/g' "$1/compile_commands.json" >"$1/tidy/compile_commands.json"
  sed -nE 's/^ *"file": "(.*)_cxx\.cxx",?$/\1/p' "$1/compile_commands.json" | while read -r batch; do
    join_sources "${batch}_cxx.cxx" >"${batch}_joined.cc"
    echo "${batch}_joined.cc"
  done | xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy --quiet -p "$1/tidy"
}
tidy build
tidy test/fakes/build
