#!/usr/bin/env bash
# Lints all Python with ruff, and checks the package's types with mypy. With --fix, it formats instead.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" = --fix ]; then exec ruff format --quiet; fi
ruff format --check --quiet
ruff check --quiet
cd python && mypy --no-error-summary
