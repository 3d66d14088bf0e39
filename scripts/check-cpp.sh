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

tidy() {
  find "$2" -name build -prune -o -name '*.cc' -print |
    xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p "$1"
}
tidy build cpp
tidy test/fakes/build test/fakes
