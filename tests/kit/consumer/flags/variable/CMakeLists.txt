# Set after the target is made, as CMake allows. The flag must stop only the target with the kit.
add_user(by_variable cu)
add_library(bystander OBJECT "${CMAKE_CURRENT_BINARY_DIR}/by_variable.cu")
string(APPEND CMAKE_CUDA_FLAGS " ${fast_cuda}")
