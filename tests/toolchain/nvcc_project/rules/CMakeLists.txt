add_custom_command(OUTPUT ask.ptx
  COMMAND ${CMAKE_CUDA_COMPILER} -arch=sm_80 -rdc=true -ptx "${PROJECT_SOURCE_DIR}/gpu/ask.cu" -o ask.ptx
  VERBATIM)
add_custom_target(ptx DEPENDS ask.ptx)
