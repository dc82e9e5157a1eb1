# shellcheck shell=bash
# Sourced by the other tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's packages that differ between processors.
libraries=(lib{absl,archive,bz2,gmock,gtest,hwy,icu,lz4,lzma,simdjson,tbb,xxhash,zstd}-dev zlib1g-dev)

mapfile -t conda_libraries <"$root/packaging/conda-libraries.txt"
# The last is the newest that gensim is built for.
python_versions=(3.10 3.11 3.12 3.13 3.14)
python_build_tools=(pip numpy 'pybind11>=3.1' 'scikit-build-core>=1.1')

has() { command -v "$1" >/dev/null; }
has_conda() { has micromamba || has conda; }

# Installs those of the named Debian packages that are missing.
need() {
  if ! has apt-get; then
    echo "There is no apt here. This step needs what Debian calls: $*" >&2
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

# The packages' builds then reuse other builds' objects, whatever their folder.
use_ccache() {
  has ccache || return 0
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  # g++ may be a script, which stays the same when the compiler behind it changes.
  export CCACHE_COMPILERCHECK='%compiler% --version'
}

# Installs what a build needs, but for g++ and cmake: those are the ones on the PATH.
need_libraries() {
  local program folder
  for program in g++ cmake; do
    has "$program" && continue
    echo "w2v-fast needs GCC 16 and CMake 4.4, and there is no $program on the PATH." >&2
    return 1
  done
  if ! has apt-get && has_conda; then
    # The programs after the libraries are for the tests.
    folder=$(conda_environment libraries "${conda_libraries[@]}" ccache ninja gmock \
      p7zip unzip xz zip) || return
    export PATH=$PATH:$folder/bin CMAKE_PREFIX_PATH=$folder
  else
    need ccache ninja-build "${libraries[@]}" libeigen3-dev nlohmann-json3-dev
  fi
  use_ccache
  export CXX=${CXX:-g++} CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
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
  local folder=$root/build-tools/$1 conda=conda
  ! has micromamba || conda=micromamba
  if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:2}" ]]; then
    rm -rf "$folder"
    "$conda" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
      "${@:2}" >&2 || return
    echo "${*:2}" >"$folder/packages"
  fi
  echo "$folder"
}

# Debian 12 has no scikit-build-core, ruff or gensim 4.4.
python_environment() {
  conda_environment python "python=${python_versions[-1]}" "${python_build_tools[@]}" \
    auditwheel patchelf wheel gensim matplotlib-base networkx pandas polars pyarrow \
    pytest safetensors selenium testfixtures mypy ruff
}

# conda-forge's compilers and libraries, for the oldest glibc that the wheels support.
toolchain_environment() {
  local platform=64
  [[ $(uname -m) == x86_64 ]] || platform=$(uname -m)
  conda_environment toolchain 'gxx>=16' 'clangxx>=22' 'cmake>=4.4' ninja \
    "sysroot_linux-$platform=2.28" "${conda_libraries[@]}" libparquet
}
