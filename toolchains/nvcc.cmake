# Toolchain file: nvcc compiles the .cu files, with a host compiler that it supports.
#
# Whatever is set already is checked and kept: CMAKE_CUDA_COMPILER, CUDAToolkit_ROOT,
# CMAKE_CUDA_HOST_COMPILER, CMAKE_CXX_COMPILER, CMAKE_CUDA_ARCHITECTURES, and their environment
# variables. SAMEBROT_CUDA_VERSION (12, or 12.4) chooses among the installed toolkits.
include_guard(DIRECTORY)
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Preflight.cmake")

if(NOT samebrot_in_try_compile)
  samebrot_select_toolkit(NVCC_IS_COMPILER)
  samebrot_let_link_without_driver()
  samebrot_select_host_compiler()
  samebrot_select_c_compiler()
  samebrot_select_architectures()
  if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    samebrot_require_shim(glibc)
  endif()
endif()

# CMake learnt nvcc's C++20 flag in 3.25.2, and Debian 12 has 3.25.1.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
