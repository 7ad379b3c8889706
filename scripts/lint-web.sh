#!/usr/bin/env bash
# Checks the viewer, the export's client and the web tests: layout, lint and types. With --fix it
# first rewrites the layout. FITGRID_PROGRAM names the program (default: build/fitgrid).
set -euo pipefail
cd "$(dirname "$0")/.."

npm ci --prefix tests/web --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
PATH=$PWD/tests/web/node_modules/.bin:$PATH
sources=(exporters/web/{client,views,viewer,server} tests/web)
prettier=(prettier --single-quote --print-width 100 --log-level warn)
[[ ${1:-} != --fix ]] || "${prettier[@]}" --write "${sources[@]}"

# The program writes the TypeScript types, with any export.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${FITGRID_PROGRAM:-build/fitgrid}" run --quiet --dir "$work" catalog/examples/reference-pages
cp "$work/export/schemas/fitgrid.d.ts" exporters/web/schemas/

"${prettier[@]}" --check "${sources[@]}"
eslint --config tests/web/eslint.config.js "${sources[@]}"
tsc --project tests/web

# Exports carry the declarations of client/ and of the handler, which follow from their JSDoc.
tsc --project tests/web --noEmit false --declaration --emitDeclarationOnly \
  --rootDir exporters/web --outDir "$work/types"
rm -r "$work"/types/{views,viewer}
find "$work/types/server" -type f ! -name handler.d.ts -delete
sed -i 's|\.\./schemas/fitgrid\.js|./fitgrid.js|g' "$work"/types/client/*
[[ ${1:-} != --fix ]] || { rm -rf exporters/web/types && cp -r "$work/types" exporters/web/; }
diff -r exporters/web/types "$work/types"
