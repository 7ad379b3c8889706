#!/usr/bin/env bash
# Runs each command that opens a fenced block of docs/accuracy.md, and puts its output in the block.
# FITGRID_PROGRAM names the program.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
program=$(realpath "${FITGRID_PROGRAM:-$root/build/fitgrid}")
empty=$(mktemp -d)
trap 'rm -r "$empty"' EXIT
fitgrid() { "$program" "$@" --dir "$empty"; }
export -f fitgrid
export program empty
cd "$root"

is_output=false
while IFS= read -r line; do
  [[ $line == '```' ]] && is_output=false
  $is_output || printf '%s\n' "$line"
  if [[ $line == '$ '* ]]; then
    bash -o pipefail -c "${line#'$ '}" </dev/null
    is_output=true
  fi
done <docs/accuracy.md >"$empty/accuracy.md"
cp "$empty/accuracy.md" docs/accuracy.md

# The site's accuracy page gives these lines of the first table.
awk 'BEGIN { print "metric,runs,count,median_error_pct,near_pct,inside_pct" }
  /^\$ / { is_wanted = /--folds source/ && !blocks++ }
  /^(decode|prefill|tpot|ttft) / { metric = $1; sub(/^[a-z]+/, "") }
  is_wanted && metric ~ /decode|prefill/ && /^ +(tier A|MoE|dense|offloaded|CPU only|tuned)  / {
    gsub(/%/, ""); split($0, cells, /  +/); runs = tolower(cells[2]); sub(/ /, "_", runs)
    print metric "," runs "," cells[3] "," cells[4] "," cells[6] "," cells[7]
  }' docs/accuracy.md >catalog/left-out-errors.csv
