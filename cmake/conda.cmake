# CMake searches conda environments as well as the system, and a mix of their libraries may not
# link or load. So the libraries come from the first environment that has them all, or else from
# the system.
block(PROPAGATE CMAKE_PREFIX_PATH CMAKE_IGNORE_PREFIX_PATH)
  file(STRINGS ${PROJECT_SOURCE_DIR}/packaging/conda-libraries.txt packages)
  string(REPLACE ":" ";" on_path "$ENV{CMAKE_PREFIX_PATH}:$ENV{CONDA_PREFIX}:$ENV{PATH}")
  list(TRANSFORM on_path REPLACE "/bin/?$" "")

  set(chosen "")
  foreach(prefix ${CMAKE_PREFIX_PATH} ${on_path} ${CMAKE_SYSTEM_PREFIX_PATH})
    if(NOT IS_DIRECTORY "${prefix}/conda-meta" OR prefix STREQUAL chosen)
      continue()
    endif()
    file(GLOB installed RELATIVE "${prefix}/conda-meta" "${prefix}/conda-meta/*.json")
    list(TRANSFORM installed REPLACE "-[^-]+-[^-]+$" "")
    set(missing ${packages})
    list(REMOVE_ITEM missing ${installed})
    if(chosen OR missing)
      list(APPEND CMAKE_IGNORE_PREFIX_PATH "${prefix}")
    else()
      set(chosen "${prefix}")
    endif()
  endforeach()

  if(chosen)
    message(STATUS "Taking the libraries from ${chosen}")
    list(PREPEND CMAKE_PREFIX_PATH "${chosen}")
  elseif(CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES MATCHES "conda-linux-gnu/sysroot/")
    list(JOIN packages " " packages)
    message(FATAL_ERROR
      "${CMAKE_CXX_COMPILER} is conda's compiler, which cannot use the system's libraries. Run this, "
      "and configure again with --fresh:\n  conda install -c conda-forge ${packages}")
  endif()
endblock()
