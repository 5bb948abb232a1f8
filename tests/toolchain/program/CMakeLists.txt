# A CUDA project that knows nothing of samebrot, for the toolchain files to build.
cmake_minimum_required(VERSION 3.18)
project(program CUDA)
add_executable(program launch.cu)
