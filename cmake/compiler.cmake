# Refuses a compiler that is too old. The installed package reads this file too.
block()
  set(oldest_GNU 16)
  set(oldest_Clang 22)
  set(oldest ${oldest_${CMAKE_CXX_COMPILER_ID}})
  if(NOT oldest OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
    message(FATAL_ERROR
      "w2v-fast needs GCC 16 or Clang 22, or later, but ${CMAKE_CXX_COMPILER} is "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, and "
      "configure again with --fresh.")
  endif()

  try_compile(has_library SOURCE_FROM_CONTENT library.cc
    "#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16);\nint main() {}\n" NO_CACHE)
  if(NOT has_library)
    message(FATAL_ERROR
      "w2v-fast needs the C++ library of GCC 16 or later, and ${CMAKE_CXX_COMPILER} uses another. "
      "Add --gcc-install-dir=FOLDER to CXXFLAGS, with the folder of the file that "
      "g++ -print-libgcc-file-name names, and configure again with --fresh.")
  endif()
endblock()
