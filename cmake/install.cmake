include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/w2v)
install(TARGETS w2v-fast)
if(TARGET w2v-fast-mpi)
  # Only on request, so that no package depends on MPI: cmake --install build --component mpi
  install(TARGETS w2v-fast-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
install(TARGETS w2v EXPORT w2v-targets FILE_SET HEADERS)
install(EXPORT w2v-targets NAMESPACE w2v:: DESTINATION ${config_folder})
write_basic_package_version_file(w2v-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/w2v-config.cmake cmake/compiler.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/w2v-config-version.cmake DESTINATION ${config_folder})
install(FILES packaging/completion.bash RENAME w2v-fast
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The man page is the reference page, as roff.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/commands.md)
file(READ docs/commands.md page)
string(REGEX REPLACE "^# Commands\n\n<!--[^\n]*\n\n" "" page "${page}")
string(REGEX REPLACE "\n## ([^\n]*)\n\n" ".SH \\1\n" page "${page}")
string(REGEX REPLACE "\n(usage:|       w2v-fast)" "\n.br\n\\1" page "${page}")
string(REGEX REPLACE "\n  (-[a-z0-9-]+) +([^\n]*)\n  ([a-z-]*) +" "\n.TP\n.B \\1 \\3\n\\2\n.br\n" page "${page}")
string(REGEX REPLACE "```\n|`" "" page "${page}")
string(REPLACE "-" "\\-" page "${page}")
file(WRITE ${PROJECT_BINARY_DIR}/w2v-fast.1 ".TH W2V-FAST 1 \"\" \"w2v-fast ${PROJECT_VERSION}\"\n"
  ".SH NAME\nw2v\\-fast \\- train and query word vectors\n.SH DESCRIPTION\n${page}")
install(FILES ${PROJECT_BINARY_DIR}/w2v-fast.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME w2v-fast)
set(CPACK_PACKAGE_CONTACT "The w2v-fast developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "word2vec trainer for CPUs")
set(CPACK_PACKAGE_DESCRIPTION "Trains, converts and queries word vectors. Includes the C++ library, for GCC 16.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For programs that link the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libabsl-dev, libarchive-dev, libbz2-dev, libhwy-dev, libicu-dev, liblz4-dev, liblzma-dev, \
libsimdjson-dev, libtbb-dev, libxxhash-dev, libzstd-dev, zlib1g-dev")
include(CPack)
