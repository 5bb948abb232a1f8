# Tells project_build.py what a cell's toolchain file chooses, a line each: the toolkit, the program
# that stands as nvcc, clang if that is the compiler, and nvcc's host compiler.
cmake_minimum_required(VERSION 3.25)
project(probe LANGUAGES CXX CUDA)

set(nvcc "${CMAKE_CUDA_COMPILER}")
set(clang "")
if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
  list(GET SAMEBROT_LAUNCHER 0 nvcc)
  set(clang "${CMAKE_CUDA_COMPILER}")
endif()
file(WRITE "${PROJECT_BINARY_DIR}/found.txt"
  "${CUDAToolkit_ROOT}\n${nvcc}\n${clang}\n${CMAKE_CUDA_HOST_COMPILER}\n")
