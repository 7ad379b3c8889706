#!/usr/bin/env bash
# Installs what is missing, builds build/fitgrid, and runs `fitgrid run` with these arguments.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages build
build release fitgrid
program=$source_dir/build/fitgrid
# The short name makes for shorter commands in the summary.
[[ $PWD != "$source_dir" ]] || program=build/fitgrid
exec "$program" run "$@"
