# Toolchain file: clang compiles the .cu files, and the C++ too unless another compiler is chosen.
#
# Whatever is set already is checked and kept: CMAKE_CUDA_COMPILER, CUDAToolkit_ROOT,
# CMAKE_CXX_COMPILER, CMAKE_CUDA_ARCHITECTURES, and their environment variables.
# SAMEBROT_CUDA_VERSION (12, or 12.4) chooses among the installed toolkits.
include_guard(DIRECTORY)
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Preflight.cmake")

if(NOT samebrot_in_try_compile)
  if(CMAKE_SYSTEM_NAME STREQUAL "Windows" OR (CMAKE_HOST_WIN32 AND NOT CMAKE_SYSTEM_NAME))
    samebrot_require_cmake(3.29 "clang as the CUDA compiler for Windows")
  endif()
  samebrot_select_toolkit()
  samebrot_select_clang()
  samebrot_select_architectures(CLANG "${samebrot_clang}")
  samebrot_set_clang_flags()
endif()
