#!/usr/bin/env bash
# Measures the speed and memory targets of docs/performance.md, all in one run.
# `--quick` leaves out the variants and the tenfold grid, which needs 25 GB of disk.
# `--nights` measures only the nightly job, and `--variants` only a night with variants.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages build bench
build release fitgrid fitgrid_bench
exec "$source_dir/build/tests/fitgrid_bench" "$@"
