# A project written for nvcc alone, with the habits of such projects.
cmake_minimum_required(VERSION 3.18)
project(nvcc_project CXX CUDA)
set(CMAKE_CUDA_FLAGS "--extended-lambda -lineinfo")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_subdirectory(gpu)
add_subdirectory(rules)

# C++ alone, so that the C++ compiler links it.
add_executable(program main.cpp)
target_link_libraries(program PRIVATE ask)
