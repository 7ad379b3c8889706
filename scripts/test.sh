#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs all the tests.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages build test
build release all
run_tests release
"$source_dir/scripts/test-web.sh"
