// Stands in front of the header that clang includes in every .cu file, to add what nvcc's headers
// declare and clang's lack.
#pragma GCC system_header

#include_next <__clang_cuda_runtime_wrapper.h>
