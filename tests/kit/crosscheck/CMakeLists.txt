samebrot_add_pytests(crosscheck)
if(NOT samebrot_can_emulate OR NOT LINUX)
  return()
endif()

function(add_traced_program name source)
  add_executable(crosscheck_${name} ${source})
  target_compile_features(crosscheck_${name} PRIVATE cuda_std_17)
  target_compile_definitions(crosscheck_${name} PRIVATE ${ARGN})
  target_compile_options(crosscheck_${name} PRIVATE
    $<IF:$<CUDA_COMPILER_ID:Clang>,-gline-tables-only,$<$<NOT:$<CONFIG:Debug>>:-lineinfo>>)
  target_link_libraries(crosscheck_${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(crosscheck_${name} PROPERTIES CUDA_ARCHITECTURES 75)
endfunction()

add_traced_program(atomics atomics.cu)
target_include_directories(crosscheck_atomics PRIVATE "${PROJECT_SOURCE_DIR}/include")
foreach(is_b IN ITEMS 0 1)
  add_traced_program(scenarios_${is_b} scenarios.cu IS_B=${is_b})
  add_traced_program(device_memory_${is_b} device_memory.cu IS_B=${is_b})

  # The stand-in is only there to be linked against, as a toolkit's stub is.
  add_executable(crosscheck_driver_${is_b} driver.cpp)
  target_compile_features(crosscheck_driver_${is_b} PRIVATE cxx_std_20)
  target_compile_definitions(crosscheck_driver_${is_b} PRIVATE IS_B=${is_b})
  target_include_directories(crosscheck_driver_${is_b} SYSTEM PRIVATE
    ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(crosscheck_driver_${is_b} PRIVATE samebrot_cuda_driver ${CMAKE_DL_LIBS})
  set_target_properties(crosscheck_driver_${is_b} PROPERTIES SKIP_BUILD_RPATH ON)
endforeach()
