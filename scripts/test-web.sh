#!/usr/bin/env bash
# Checks real exports with independent parsers, and drives the viewer in Chromium.
# FITGRID_PROGRAM names the program (default: build/fitgrid), and CHROMIUM the browser.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
FITGRID_PROGRAM=$(realpath -e "${FITGRID_PROGRAM:-$root/build/fitgrid}")
export FITGRID_PROGRAM

cd "$root/tests/web"
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
node --test ./*.test.js
