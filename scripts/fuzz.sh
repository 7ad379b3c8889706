#!/usr/bin/env bash
# Fuzzes the readers of strangers' files under ASan and UBSan, one after another.
#
#   scripts/fuzz.sh [SECONDS [READER...]]    default: 300 config gguf safetensors table
#
# The corpus grows in build-fuzz/corpus/READER; put more examples there to start from them. An
# input that breaks a reader is saved in build-fuzz/, and belongs in tests/fuzz/seeds once mended.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$source_dir"

seconds=${1:-300}
readers=("${@:2}")
[ ${#readers[@]} -gt 0 ] || readers=(config gguf safetensors table)

install_packages build clang
cmake --preset fuzz >/dev/null
cmake --build build-fuzz --target "${readers[@]/#/fuzz_}"
for reader in "${readers[@]}"; do
  mkdir -p "build-fuzz/corpus/$reader"
  "build-fuzz/tests/fuzz/fuzz_$reader" "build-fuzz/corpus/$reader" "tests/fuzz/seeds/$reader" \
    -max_total_time="$seconds" -max_len=8192 -timeout=20 -malloc_limit_mb=64 \
    -artifact_prefix="build-fuzz/$reader-" -print_final_stats=1
done
