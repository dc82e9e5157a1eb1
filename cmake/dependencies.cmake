# What the library links. The installed package reads this file too.
find_package(absl REQUIRED)
find_package(BZip2 REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
# Debian has no CMake package for these.
foreach(w2v_library lz4 xxhash zstd)
  if(NOT TARGET w2v::${w2v_library})
    find_library(W2V_${w2v_library}_LIBRARY ${w2v_library} REQUIRED)
    add_library(w2v::${w2v_library} UNKNOWN IMPORTED)
    set_target_properties(w2v::${w2v_library} PROPERTIES
      IMPORTED_LOCATION "${W2V_${w2v_library}_LIBRARY}")
  endif()
endforeach()
