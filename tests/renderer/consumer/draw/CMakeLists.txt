# The installed renderer, in a project that knows nothing of CUDA.
cmake_minimum_required(VERSION 3.25)
project(renderer LANGUAGES CXX)
find_package(samebrot 1.0 REQUIRED COMPONENTS render)

add_executable(draw main.cpp)
target_link_libraries(draw PRIVATE samebrot::render)

# Each installed C++ header, alone in a file. Those in cmath/names are pieces of cmath.hpp.
file(GLOB_RECURSE headers RELATIVE "${CMAKE_PREFIX_PATH}/include" "${CMAKE_PREFIX_PATH}/include/*")
list(FILTER headers EXCLUDE REGEX "/cmath/names/|[.]cuh$")
add_library(headers OBJECT)
target_link_libraries(headers PRIVATE samebrot::portable samebrot::render)
target_compile_options(headers PRIVATE -Wall -Wextra -Wpedantic -Werror)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
