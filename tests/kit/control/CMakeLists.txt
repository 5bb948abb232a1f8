# The matrix's control: one kernel with the compiler's default flags, and with the kit's.
# Neither calls samebrot_configure_target(), since that brings the kit.
foreach(program control_default control_portable)
  add_executable(${program} EXCLUDE_FROM_ALL control.cu)
  set_target_properties(${program} PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
endforeach()
target_link_libraries(control_portable PRIVATE samebrot::portable)
