cmake_minimum_required(VERSION 3.22)
project(w2v VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(W2V_TESTS "Build the tests (needs GoogleTest)" OFF)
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
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cc)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cc)
list(REMOVE_ITEM library_sources ${command_sources})

add_library(w2v STATIC ${library_sources})
add_library(w2v::w2v ALIAS w2v)
target_compile_features(w2v PUBLIC cxx_std_20)
target_include_directories(w2v PUBLIC include)
target_link_libraries(w2v PUBLIC absl::status absl::statusor PRIVATE w2v_internal)

# What code that includes the headers under src/ needs.
add_library(w2v_internal INTERFACE)
target_include_directories(w2v_internal INTERFACE src)
target_include_directories(w2v_internal SYSTEM INTERFACE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(w2v_internal INTERFACE
  absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::hash absl::memory
  Boost::headers fmt::fmt hwy::hwy ICU::uc TBB::tbb Threads::Threads)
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
if(W2V_BENCHMARKS)
  add_subdirectory(perf)
endif()
