cmake_minimum_required(VERSION 3.22)
project(w2v VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(W2V_TESTS "Build the tests (needs GoogleTest)" OFF)
option(W2V_FUZZ "Build the fuzzer (needs Clang and the fuzz preset's flags)" OFF)
option(W2V_BENCHMARKS "Build the micro-benchmarks (needs Google Benchmark)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Nothing here reads floating-point flags; saying so lets comparisons be vectorised.
add_compile_options(-Wall -Wextra -fno-trapping-math)

find_package(absl REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cc)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cc)
list(REMOVE_ITEM library_sources ${command_sources})

add_library(w2v STATIC ${library_sources})
add_library(w2v::w2v ALIAS w2v)
target_compile_features(w2v PUBLIC cxx_std_20)
target_include_directories(w2v PUBLIC include)
target_link_libraries(w2v PUBLIC absl::status absl::statusor PRIVATE w2v_internal)

# Halves the time of a build. clang-tidy cannot read GCC's precompiled headers, so tools/lint
# turns them off.
set(common_headers <algorithm> <filesystem> <functional> <memory> <optional> <span> <vector>
  <absl/status/statusor.h> <fmt/format.h>)
target_precompile_headers(w2v PRIVATE ${common_headers} <oneapi/tbb/parallel_for.h>)

# What code that includes the headers under src/ needs.
add_library(w2v_internal INTERFACE)
target_include_directories(w2v_internal INTERFACE src)
target_include_directories(w2v_internal SYSTEM INTERFACE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(w2v_internal INTERFACE
  absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::hash absl::memory absl::strings
  Boost::headers fmt::fmt hwy::hwy ICU::uc LibArchive::LibArchive TBB::tbb Threads::Threads
  ZLIB::ZLIB ${XXHASH_LIBRARY})
# The kernels keep vectors in arrays, which SVE's sizeless types do not allow; NEON runs there.
target_compile_definitions(w2v_internal INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Prefetching for writing. The few x86-64 CPUs without the instruction ignore it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(w2v_internal INTERFACE -mprfchw)
endif()

add_executable(w2v-fast ${command_sources})
target_compile_definitions(w2v-fast PRIVATE W2V_VERSION="${PROJECT_VERSION}")
target_link_libraries(w2v-fast PRIVATE w2v w2v_internal)

if(W2V_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(W2V_FUZZ)
  add_executable(w2v-fuzz tests/fuzz_main.cc tests/support/fuzz_targets.cc)
  target_include_directories(w2v-fuzz PRIVATE tests)
  target_link_libraries(w2v-fuzz PRIVATE w2v w2v_internal)
  target_compile_definitions(w2v-fuzz PRIVATE W2V_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_options(w2v-fuzz PRIVATE -fsanitize=fuzzer)
endif()
if(W2V_BENCHMARKS)
  add_subdirectory(perf)
endif()
