#!/usr/bin/env bash
# Runs the tests of the verbs transport on soft-RoCE, in an emulated guest, after a build.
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
# One file at a time, since some take a port down.
exec test/guest/run.sh node_modules/.bin/ava --concurrency 1 --timeout 20m "$@"
