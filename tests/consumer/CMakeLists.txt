# A program of someone else's, built against an installed w2v-fast. Its source is the example in
# docs/library.md.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)
find_package(w2v 0.1 REQUIRED)

file(READ ../../docs/library.md page)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${page}")
file(WRITE ${PROJECT_BINARY_DIR}/example.cc "${CMAKE_MATCH_1}")
add_executable(example ${PROJECT_BINARY_DIR}/example.cc)
target_link_libraries(example PRIVATE w2v::w2v)
