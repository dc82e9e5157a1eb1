find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(w2v-tests
  support/support.cc
  base/base_test.cc
  options/options_test.cc
  corpus/corpus_test.cc
  sampling/sampling_test.cc
  kernel/kernels_test.cc
  model/replica_test.cc
  objective/objective_test.cc
  formats/vectors_test.cc
  train/coordinator_test.cc
  train/train_test.cc
  query/query_test.cc
  cli/command_test.cc
)
target_include_directories(w2v-tests PRIVATE .)
target_link_libraries(w2v-tests PRIVATE w2v w2v_internal GTest::gmock GTest::gtest_main)
target_compile_definitions(w2v-tests PRIVATE
  W2V_COMMAND="$<TARGET_FILE:w2v-fast>" W2V_DOCS="${PROJECT_SOURCE_DIR}/docs")
# Optimising the tests' own code costs more time than it saves.
target_compile_options(w2v-tests PRIVATE -O1)
add_dependencies(w2v-tests w2v-fast)
gtest_discover_tests(w2v-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
