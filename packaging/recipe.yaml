# The conda package: the command, the Python module and the C++ library.
# Build it with tools/package conda.
package:
  name: w2v-fast
  version: ${{ env.get("W2V_VERSION") }}

source:
  path: ..

build:
  script:
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_UNITY_BUILD=ON -DW2V_MPI=OFF
      -DW2V_STATIC_LIBSTDCXX=OFF -DW2V_PYTHON=ON -DPython_EXECUTABLE=$PYTHON
    - cmake --build build
    - cmake --install build
    - cp -r python/w2v_fast $SP_DIR
    - cp build/python/_core*.so $SP_DIR/w2v_fast

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=4.4
    - ninja
  host:
    - bzip2
    - eigen
    - icu
    - libabseil
    - libarchive
    - libhwy
    - liblzma-devel
    - libparquet
    - libarrow
    - lz4-c
    - nlohmann_json
    - pybind11 >=3.1
    - python
    - simdjson
    - tbb-devel
    - xxhash
    - zlib
    - zstd
  run:
    - numpy
    - python

tests:
  - python:
      imports: [w2v_fast]
      pip_check: false
  - script:
      - w2v-fast -version

about:
  summary: A word2vec trainer for CPUs
