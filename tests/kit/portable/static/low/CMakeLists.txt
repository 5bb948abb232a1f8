add_library(found::elsewhere INTERFACE IMPORTED)
target_link_libraries(found::elsewhere INTERFACE CUDA::cudart_static)
add_program(by_import found::elsewhere)
