# Chooses C's flags by the compiler of C++, and optimises at link time with separable compilation.
cmake_minimum_required(VERSION 3.25)
project(mixed C CXX CUDA)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-Wunreachable-code-break)
endif()

include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -Werror)
check_c_source_compiles("int main(void) { char* text = 1; return !text; }" TAKES_A_NUMBER)

include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION LANGUAGES CUDA)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)

# GCC before 14 only warns of such C. Our linters could not read it.
file(WRITE "${CMAKE_BINARY_DIR}/old.c" "main() { return ask_the_gpu(); }")
file(WRITE "${CMAKE_BINARY_DIR}/bridge.cu" "int run_kernel();\n"
  "extern \"C\" int ask_the_gpu() { return run_kernel(); }")
add_executable(program "${CMAKE_BINARY_DIR}/old.c" "${CMAKE_BINARY_DIR}/bridge.cu"
  ../nvcc_project/gpu/answer.cu ../nvcc_project/gpu/ask.cu)
