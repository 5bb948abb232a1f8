# samebrot_cudart: the CUDA runtime's headers and library, for plain C++ as well as .cu files. A
# program gets the library that its CUDA_RUNTIME_LIBRARY names, as its own .cu files would.
if(TARGET samebrot_cudart)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
add_library(samebrot_cudart INTERFACE IMPORTED)
target_link_libraries(samebrot_cudart INTERFACE
  "$<IF:$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>,CUDA::cudart,CUDA::cudart_static>")
