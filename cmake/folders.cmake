# add_folder(NAME [HEADERS header...] [USES folder...] [LINKS library...] [HEADER_ONLY library...])
#
# Makes the target w2v_NAME from src/NAME. HEADERS are its own in include/w2v. Its code can include
# only its own headers and those of the folders that it USES: each folder's include path holds
# links to its own headers, and nothing else.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "HEADERS;USES;LINKS;HEADER_ONLY")
  set(links ${PROJECT_BINARY_DIR}/folders/${name})
  file(REMOVE_RECURSE ${links}/include)
  file(MAKE_DIRECTORY ${links}/src ${links}/include/w2v)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${links}/src/${name} SYMBOLIC)
  foreach(header ${folder_HEADERS})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/w2v/${header} ${links}/include/w2v/${header} SYMBOLIC)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main.cc$")
  list(TRANSFORM folder_USES PREPEND w2v_)
  add_library(w2v_${name} OBJECT ${sources})
  target_include_directories(w2v_${name} PUBLIC ${links}/src ${links}/include)
  target_link_libraries(w2v_${name} PUBLIC ${folder_USES} ${folder_LINKS} ${folder_HEADER_ONLY})
  if(folder_USES AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(w2v_${name} REUSE_FROM w2v_base)
  endif()
  # A unity build takes a whole folder at once.
  set_target_properties(w2v_${name} PROPERTIES W2V_LINKS "${folder_LINKS}" UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Puts the folders' code into a library.
function(link_folders library)
  foreach(name ${ARGN})
    get_property(links TARGET w2v_${name} PROPERTY W2V_LINKS)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:w2v_${name}>)
    target_link_libraries(${library} PRIVATE ${links})
  endforeach()
endfunction()
