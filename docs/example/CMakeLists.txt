cmake_minimum_required(VERSION 3.25)
project(nbody LANGUAGES CXX CUDA)
add_executable(nbody nbody.cu)
