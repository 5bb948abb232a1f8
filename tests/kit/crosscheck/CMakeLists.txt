samebrot_add_pytests(crosscheck)
if(NOT samebrot_can_emulate OR NOT LINUX)
  return()
endif()

foreach(is_b IN ITEMS 0 1)
  add_executable(crosscheck_scenarios_${is_b} scenarios.cu)
  target_compile_features(crosscheck_scenarios_${is_b} PRIVATE cuda_std_17)
  target_compile_definitions(crosscheck_scenarios_${is_b} PRIVATE IS_B=${is_b})
  target_compile_options(crosscheck_scenarios_${is_b} PRIVATE
    $<IF:$<CUDA_COMPILER_ID:Clang>,-gline-tables-only,$<$<NOT:$<CONFIG:Debug>>:-lineinfo>>)
  set_target_properties(crosscheck_scenarios_${is_b} PROPERTIES CUDA_ARCHITECTURES 75)
endforeach()
