cmake_minimum_required(VERSION 4.4)
project(w2v VERSION 0.1.0 LANGUAGES CXX)
include(cmake/compiler.cmake)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(W2V_TESTS "Build the tests (needs GoogleTest)" OFF)
option(W2V_BENCHMARKS "Build the micro-benchmarks (needs Google Benchmark)" OFF)
option(W2V_FUZZ "Build the fuzzer (needs the fuzz preset's compiler and flags)" OFF)
option(W2V_MPI "Build w2v-fast-mpi, if MPI is found" ON)
option(W2V_PYTHON "Build the Python module (needs pybind11)" OFF)
option(W2V_STATIC_LIBSTDCXX "Programs carry GCC 16's library, so they start on older systems" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Nothing here reads floating-point flags; saying so lets comparisons be vectorised.
add_compile_options(-Wall -Wextra -fno-trapping-math)
# CI sets this, for the packages' builds too.
if("$ENV{W2V_WERROR}")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
if(W2V_STATIC_LIBSTDCXX)
  # Hidden, so that it cannot mix with the system's, which the other libraries load.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL)
  # std::format calls arithmetic helpers that an older libgcc_s lacks. The unwinder stays shared.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lgcc")
endif()

# The kernels keep vectors in arrays, which SVE's sizeless types do not allow; NEON runs there.
add_compile_definitions(W2V_VERSION="${PROJECT_VERSION}"
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Prefetching for writing. The few x86-64 CPUs without the instruction ignore it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mprfchw)
endif()

include(cmake/conda.cmake)
include(cmake/dependencies.cmake)
# These are headers only.
find_package(Eigen3 REQUIRED)
w2v_require_version(Eigen "${Eigen3_VERSION}" 3.4)
find_package(nlohmann_json 3.11 REQUIRED)

include(cmake/folders.cmake)
add_folder(base HEADERS matrix.h output_file.h
  LINKS absl::cleanup absl::cord absl::flat_hash_map absl::flat_hash_set absl::hash absl::memory
    absl::status absl::statusor absl::strings BZip2::BZip2 ICU::uc LibArchive::LibArchive
    LibLZMA::LibLZMA TBB::tbb Threads::Threads w2v::lz4 w2v::xxhash w2v::zstd ZLIB::ZLIB)
add_folder(options HEADERS options.h USES base LINKS absl::time)
add_folder(kernel HEADERS instruction_set.h USES options LINKS hwy::hwy)
add_folder(table HEADERS frame.h USES options LINKS simdjson::simdjson
  $<TARGET_NAME_IF_EXISTS:Parquet::parquet_shared>)
add_folder(graph USES options)
add_folder(corpus HEADERS corpus.h phrases.h tokenize.h vocabulary.h USES graph table)
add_folder(sampling USES corpus)
add_folder(model HEADERS checkpoint.h embeddings.h USES kernel sampling)
add_folder(objective USES model)
add_folder(train HEADERS infer.h train.h USES objective)
add_folder(distributed USES train)
add_folder(formats HEADERS formats.h USES model HEADER_ONLY nlohmann_json::nlohmann_json)
add_folder(query HEADERS cluster.h evaluate.h plot.h search.h USES model
  HEADER_ONLY Eigen3::Eigen nlohmann_json::nlohmann_json)
add_folder(app HEADERS tensorboard.h USES formats query train)
add_folder(cli USES app)

if(Parquet_FOUND)
  set_source_files_properties(src/table/parquet.cc PROPERTIES COMPILE_DEFINITIONS W2V_HAS_PARQUET)
endif()

# Highway includes this file again for each instruction set.
set_source_files_properties(src/kernel/kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These shorten a build.
set(common_headers <algorithm> <filesystem> <format> <functional> <memory> <optional> <ranges>
  <span> <vector> <absl/status/statusor.h>)
target_precompile_headers(w2v_base PRIVATE ${common_headers} <oneapi/tbb/parallel_for.h>)

# The map's page, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/query/map_page.html)
file(READ src/query/map_page.html map_page)
file(CONFIGURE OUTPUT generated/map_page.inc CONTENT "R\"page(@map_page@)page\"\n" @ONLY)
target_include_directories(w2v_query PRIVATE ${PROJECT_BINARY_DIR}/generated)

add_library(w2v STATIC)
add_library(w2v::w2v ALIAS w2v)
link_folders(w2v base options kernel table graph corpus sampling model objective train distributed
  formats query app)
file(GLOB public_headers CONFIGURE_DEPENDS include/w2v/*.h)
target_sources(w2v PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
target_compile_features(w2v PUBLIC cxx_std_23)
target_link_libraries(w2v PUBLIC absl::status absl::statusor)
if(absl_VERSION VERSION_LESS 20230000)
  # This Abseil includes <ciso646>, which holds only a warning. Its guard keeps it out.
  target_compile_definitions(w2v PUBLIC _GLIBCXX_CISO646)
  target_compile_definitions(w2v_base PUBLIC _GLIBCXX_CISO646)
endif()

# The library with its inner headers, for our own programs and tests.
add_library(w2v_internal INTERFACE)
target_link_libraries(w2v_internal INTERFACE w2v w2v_app w2v_distributed)

add_executable(w2v-fast src/cli/main.cc)
target_link_libraries(w2v-fast PRIVATE w2v_cli w2v_internal)

if(W2V_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  add_executable(w2v-fast-mpi src/mpi/main.cc)
  target_link_libraries(w2v-fast-mpi PRIVATE w2v_cli w2v_internal MPI::MPI_CXX)
endif()

if(W2V_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(W2V_FUZZ)
  add_executable(w2v-fuzz tests/fuzz_main.cc tests/support/fuzz_targets.cc)
  target_include_directories(w2v-fuzz PRIVATE tests)
  target_link_libraries(w2v-fuzz PRIVATE w2v_internal)
  target_compile_definitions(w2v-fuzz PRIVATE W2V_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_options(w2v-fuzz PRIVATE -fsanitize=fuzzer)
endif()
if(W2V_BENCHMARKS)
  add_subdirectory(perf)
endif()
if(W2V_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()
