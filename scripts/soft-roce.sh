#!/usr/bin/env bash
# Runs the tests of the verbs transport on soft-RoCE, in an emulated guest for each libfabric,
# after a build.
#   scripts/soft-roce.sh [--short | AVA'S OPTIONS...]
set -euo pipefail
cd "$(dirname "$0")/.."
tests=packages/provider-verbs/test/device

if [ "$*" = --short ]; then
  # Both libraries meet the faults that only real verbs have, and one of them a few of the rules.
  set -- "$tests"/{nic,conformance}.test.js
  for title in 'revoked key no longer works at the NIC' 'closing amid' 'carries the packets goes down' \
    'system*sleeps on' 'system*put moves any size' 'system*killed amid transfers'; do
    set -- "$@" --match "*$title*"
  done
else
  set -- "$tests"/*.test.js "$@"
fi

# One file at a time in each guest, since some take a port down.
test/guest/image.sh build/guest
guests=()
for library in system second; do
  ONLY_LIBFABRIC=$library test/guest/run.sh node_modules/.bin/ava --concurrency 1 --timeout 30m "$@" &
  guests+=($!)
done
status=0
for guest in "${guests[@]}"; do wait "$guest" || status=$?; done
exit "$status"
