#!/usr/bin/env bash
# Runs tests on an addon that is built with sanitizers, after a build with the fakes.
#   scripts/sanitize.sh address|thread [TEST...]
set -euo pipefail
cd "$(dirname "$0")/.."
native=$PWD/packages/native

case ${1:-} in
  address)
    sanitizers=address,undefined,float-cast-overflow runtime=libasan.so
    tests=("$native"/test/{addon,arguments,rails,threads,watchers}.test.js)
    ;;
  thread)
    sanitizers=thread runtime=libtsan.so
    tests=("$native"/test/{rails,threads,watchers}.test.js)
    ;;
  *)
    echo "Usage: $0 address|thread [TEST...]" >&2
    exit 2
    ;;
esac
build=$native/build/$1
[ $# -eq 1 ] || tests=("${@:2}")

headers=$(sed -n 's/^CMAKE_JS_INC:[A-Z]*=//p' "$native/build/CMakeCache.txt")
# Node exports its own copy of shared_ptr's counting, in which ThreadSanitizer would see no order.
cmake -S "$native" -B "$build" -DSANITIZE="$sanitizers" -DCMAKE_JS_INC="$headers" \
  -DCMAKE_SHARED_LINKER_FLAGS=-Wl,-Bsymbolic-functions >/dev/null
cmake --build "$build" --parallel "$(nproc)" >/dev/null

export SANITIZED_ADDON=$build/hawser.node
export NODE_OPTIONS="--require \"$native/test/sanitized.cjs\""
# Absurd sizes must fail, not abort. A leak does not change the exit status, since most are Node's
# own: sanitizer-reports.js picks out the addon's, by the module that each frame names.
export ASAN_OPTIONS="allocator_may_return_null=1:abort_on_error=1:exitcode=0:stack_trace_format='    #%n %f %S (%m+%o)'"
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=exitcode=0
# GCC 12's sanitizers take a library's thread-local block that starts 16 bytes into a page for one
# with a header, and follow the false bounds in it. They know those blocks from malloc anyway.
ASAN_OPTIONS+=:intercept_tls_get_addr=0
TSAN_OPTIONS+=:intercept_tls_get_addr=0
logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
sanitized() { LD_PRELOAD=$(c++ -print-file-name=$runtime) node "$@"; }

sanitized "$native/test/sanitizer.check.js" "$1"
ASAN_OPTIONS+=:log_path=$logs/log
TSAN_OPTIONS+=:log_path=$logs/log
status=0
sanitized node_modules/ava/entrypoints/cli.mjs "${tests[@]}" || status=$?
node "$native/test/sanitizer-reports.js" "$logs"
exit "$status"
