# samebrot_cudart: the CUDA runtime's headers and library, for plain C++ as well as .cu files.
if(TARGET samebrot_cudart)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
add_library(samebrot_cudart INTERFACE IMPORTED)
target_link_libraries(samebrot_cudart INTERFACE CUDA::cudart_static)
