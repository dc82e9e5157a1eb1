# shellcheck shell=bash
# Sourced by the other tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the named Debian packages that are missing.
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that these are installed: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# configure PRESET [CMAKE ARGUMENT...]
configure() {
  need cmake g++ make libabsl-dev libarchive-dev libboost-dev libfmt-dev libhwy-dev libicu-dev \
    libprotozero-dev libtbb-dev libxxhash-dev zlib1g-dev
  (cd "$root" && cmake --log-level=WARNING --preset "$@" >/dev/null)
}

# build PRESET [TARGET]
build() {
  (cd "$root" && cmake --build --preset "$1" --parallel "$(nproc)" --target "${2:-all}" >&2)
}
