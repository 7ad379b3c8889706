# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The Debian packages of the named groups in packages.txt.
packages_of() {
  local group
  for group in "$@"; do
    awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' \
      "$source_dir/scripts/packages.txt"
  done
}

is_installed() {
  case $1 in
    # Often installed from elsewhere, and then Debian's would conflict.
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]] ;;
  esac
}

install_packages() {
  local wanted missing=() package sudo=()
  mapfile -t wanted < <(packages_of "$@")
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. fitgrid needs its equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    sudo=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
  fi
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build PRESET TARGET...
build() (
  local preset=$1 options=()
  shift
  cd "$source_dir" || exit
  [[ -z ${CI:-} ]] || options=(-DFITGRID_WERROR=ON)
  cmake --preset "$preset" --log-level=WARNING "${options[@]}" >/dev/null
  # A compiler takes up to 1.5 GB, so Ninja's default of two jobs more than the cores is too many.
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "$@" >&2
)

# run_tests PRESET [CTEST OPTION...]
run_tests() (
  local preset=$1
  shift
  cd "$source_dir" || exit
  # Files that other people published; the tests that read them are skipped without it.
  export FITGRID_TEST_DATA=${FITGRID_TEST_DATA:-$source_dir/../shared/data}
  ctest --preset "$preset" --parallel "$(nproc)" "$@"
)
