find_package(benchmark REQUIRED)

add_executable(w2v-benchmarks benchmarks.cc)
target_link_libraries(w2v-benchmarks PRIVATE w2v_internal benchmark::benchmark)

add_executable(w2v-stepped stepped.cc)
target_link_libraries(w2v-stepped PRIVATE w2v_cli w2v_internal)

# What the Python programs here run.
add_custom_target(w2v-programs DEPENDS w2v-fast w2v-stepped)
if(TARGET w2v-fast-mpi)
  add_dependencies(w2v-programs w2v-fast-mpi)
endif()
