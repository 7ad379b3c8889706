#!/usr/bin/env bash
# Remakes catalog/builds.csv from a table of published files: scripts/remake/builds.sh FILES.csv
# That table is not in this repository. Its columns are model, variant, repo, file, parts, role,
# format, quant, bytes, bits_per_weight, suspect, has_mtp, downloads, as_of, note and source.
# Only the makers' and the known publishers' files are kept, in types that llama.cpp loads.
# Rows of catalog/builds.csv that have no size or another source
# stay, unless the table lists their repo.
set -euo pipefail

files=$(realpath "${1:?usage: builds.sh FILES.csv}")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp "$files" "$scratch/files.csv"

jq -r '[.slug, .hf_repo, .released, .parameters // .nominal_params_b * 1e9,
        (.architecture | .vision_parameters // 0, .vocabulary * .hidden_size * (if .tied_embeddings then 1 else 2 end),
         .mxfp4_experts == true)]
       | @csv' catalog/models.jsonl >"$scratch/models.csv"

sqlite3 -bail -csv :memory: \
  "CREATE TABLE models (slug, hf_repo, released, parameters REAL, tower REAL, table_weights REAL, mxfp4)" \
  ".import $scratch/models.csv models" \
  ".import $scratch/files.csv files" \
  ".import catalog/publishers.csv publishers" \
  ".import catalog/builds.csv before" \
  ".headers on" ".read scripts/remake/builds.sql" | tr -d '\r' >"$scratch/builds.csv"
cp "$scratch/builds.csv" catalog/builds.csv
