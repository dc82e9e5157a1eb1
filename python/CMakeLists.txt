# Python may be in an environment whose libraries are not used.
unset(CMAKE_IGNORE_PREFIX_PATH)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB module_sources CONFIGURE_DEPENDS core/*.cc)
pybind11_add_module(_core NO_EXTRAS ${module_sources})
target_link_libraries(_core PRIVATE w2v_cli w2v_internal Eigen3::Eigen)

if(SKBUILD)
  install(TARGETS _core DESTINATION w2v_fast)
endif()
