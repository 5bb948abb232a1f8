cmake_minimum_required(VERSION 3.25)
project(nbody LANGUAGES CXX CUDA)

add_executable(nbody main.cpp nbody.cu)

find_package(samebrot REQUIRED)
target_link_libraries(nbody PRIVATE samebrot::portable)

enable_testing()
samebrot_add_audit(nbody)
