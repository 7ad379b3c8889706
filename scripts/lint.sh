#!/usr/bin/env bash
# Runs every linter and type checker, on tests too.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$source_dir"

install_packages build clang lint test
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
git ls-files -z '*.sh' '*.bash' '*/postinst' .ci/run | xargs -0 shellcheck --external-sources
scripts/lint-web.sh

# clang-tidy reads each folder as the one unit that it compiles as. The fuzz targets are in no such
# unit, and take the flags of their nearest neighbour.
cmake --preset debug --log-level=WARNING >/dev/null
{
  grep -o '"file": ".*/Unity/.*"' build-debug/compile_commands.json | cut -d '"' -f 4
  git ls-files 'tests/fuzz/*.cpp'
} | xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build-debug --config-file .clang-tidy --quiet \
  2> >(grep -v 'warnings\? generated' >&2)
