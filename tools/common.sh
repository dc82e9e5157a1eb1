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
  need cmake g++ make libabsl-dev libarchive-dev libboost-dev libeigen3-dev libfmt-dev libhwy-dev libicu-dev \
    libprotozero-dev libtbb-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev
  (cd "$root" && cmake --log-level=WARNING --preset "$@" >/dev/null)
}

# build PRESET [TARGET]
build() {
  (cd "$root" && cmake --build --preset "$1" --parallel "$(nproc)" --target "${2:-all}" >&2)
}

# conda_environment NAME PACKAGE...
# Prints the folder of an environment with these conda-forge packages, making it if need be.
conda_environment() {
  local folder=$root/build-tools/$1
  if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:2}" ]]; then
    rm -rf "$folder"
    micromamba create --yes --prefix "$folder" --channel conda-forge "${@:2}" >&2 || return
    echo "${*:2}" >"$folder/packages"
  fi
  echo "$folder"
}

# Debian 12 has no scikit-build-core, ruff or gensim 4.4.
python_environment() {
  conda_environment python python=3.12 pip numpy pybind11 scikit-build-core auditwheel patchelf \
    gensim matplotlib-base safetensors selenium mypy ruff
}
