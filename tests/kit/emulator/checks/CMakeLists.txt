samebrot_add_doctest(random_races SOURCES plain_checker.cpp random_races_test.cpp
  LIBRARIES machine_rig samebrot_checks)
samebrot_add_pytests(checks)
if(NOT samebrot_can_emulate OR NOT LINUX)
  return()
endif()

# A user's program, without the kit.
add_executable(hazard_scenarios ../need_gpu.cpp clusters.cu copies.cu flags.cu harmless.cu main.cu
  races.cu streams.cu units.cu values.cu)
target_compile_features(hazard_scenarios PRIVATE cuda_std_17 cxx_std_17)
target_compile_options(hazard_scenarios PRIVATE
  $<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-gline-tables-only>
  $<$<AND:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<NOT:$<CONFIG:Debug>>>:-lineinfo -Xcompiler=-g1>)
set_property(SOURCE clusters.cu PROPERTY COMPILE_OPTIONS
  $<IF:$<CUDA_COMPILER_ID:Clang>,-Xcuda-ptxas,-Xptxas> --suppress-async-bulk-multicast-advisory-warning)
target_link_libraries(hazard_scenarios PRIVATE samebrot_cudart)
set_target_properties(hazard_scenarios PROPERTIES CUDA_ARCHITECTURES 90)
# The correct twins must be right on a GPU too.
samebrot_add_gpu_test(hazard_twins hazard_scenarios)

add_executable(checks_benchmark EXCLUDE_FROM_ALL benchmark/kernels.cu)
target_compile_features(checks_benchmark PRIVATE cuda_std_17)
set_target_properties(checks_benchmark PROPERTIES CUDA_ARCHITECTURES 90)
