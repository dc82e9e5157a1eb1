# shellcheck shell=bash
# Sourced by the other tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's packages that differ between processors.
libraries=(lib{absl,archive,bz2,gmock,gtest,hwy,icu,lz4,lzma,simdjson,tbb,xxhash,zstd}-dev zlib1g-dev)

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

# Installs what a build needs, but for g++ and cmake: those are the ones on the PATH.
need_libraries() {
  local program
  for program in g++ cmake; do
    command -v "$program" >/dev/null && continue
    echo "w2v-fast needs GCC 16 and CMake 4.4, and there is no $program on the PATH." >&2
    return 1
  done
  need ccache ninja-build "${libraries[@]}" libeigen3-dev nlohmann-json3-dev
  export CXX=${CXX:-g++}
  # The packages' builds then reuse the release build's objects, whatever their folder.
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    # g++ may be a script, which stays the same when the compiler behind it changes.
    export CCACHE_COMPILERCHECK='%compiler% --version'
  fi
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
}

# configure PRESET [CMAKE ARGUMENT...]
configure() {
  need_libraries
  (cd "$root" && cmake --log-level=WARNING --preset "$@" >/dev/null)
}

# build PRESET [TARGET]
build() {
  (cd "$root" && cmake --build --preset "$1" --target "${2:-all}" >&2)
}

# conda_environment NAME PACKAGE...
# Prints the folder of an environment with these conda-forge packages, making it if need be.
conda_environment() {
  local folder=$root/build-tools/$1
  if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:2}" ]]; then
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "${@:2}" >&2 || return
    echo "${*:2}" >"$folder/packages"
  fi
  echo "$folder"
}

# Debian 12 has no scikit-build-core, ruff or gensim 4.4. This Python is the newest that gensim is
# built for.
python_environment() {
  conda_environment python python=3.14 pip numpy 'pybind11>=3.1' 'scikit-build-core>=1.1' \
    auditwheel patchelf gensim matplotlib-base pandas polars pyarrow pytest safetensors \
    selenium testfixtures mypy ruff
}
