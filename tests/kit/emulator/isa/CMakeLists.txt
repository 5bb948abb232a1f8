add_library(isa_samples STATIC samples.cpp)
samebrot_configure_target(isa_samples)
target_include_directories(isa_samples PUBLIC .)
target_link_libraries(isa_samples PUBLIC samebrot_isa fmt::fmt)

samebrot_add_doctest(isa SOURCES instruction_test.cpp matrix_test.cpp LIBRARIES isa_samples)
target_compile_definitions(isa_tests PRIVATE
  SAMEBROT_GPU_DIGESTS="${CMAKE_CURRENT_SOURCE_DIR}/gpu_digests.txt")

# Needs a GPU of compute capability 9.0, and CUDA 12.8 for cudaLibraryLoadData.
if(SAMEBROT_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  add_library(gpu_runner STATIC gpu.cpp)
  samebrot_configure_target(gpu_runner)
  target_link_libraries(gpu_runner PRIVATE samebrot_cudart fmt::fmt)

  add_executable(record_isa probe.cpp record.cpp)
  samebrot_configure_target(record_isa)
  target_link_libraries(record_isa PRIVATE isa_samples gpu_runner)
endif()
