find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS */*.cc)
add_executable(w2v-tests ${test_sources})
target_include_directories(w2v-tests PRIVATE .)
target_link_libraries(w2v-tests PRIVATE w2v w2v_internal GTest::gmock GTest::gtest_main)
target_compile_definitions(w2v-tests PRIVATE
  W2V_COMMAND="$<TARGET_FILE:w2v-fast>" W2V_SOURCE="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code costs more time than it saves.
target_compile_options(w2v-tests PRIVATE -O1)
target_precompile_headers(w2v-tests PRIVATE ${common_headers} <gmock/gmock.h>)
add_dependencies(w2v-tests w2v-fast)
if(TARGET w2v-fast-mpi)
  add_dependencies(w2v-tests w2v-fast-mpi)
endif()
gtest_discover_tests(w2v-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
