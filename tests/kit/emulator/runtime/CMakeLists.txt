samebrot_add_pytests(runtime)
if(NOT samebrot_can_emulate)
  return()
endif()

add_library(runtime_abi_check OBJECT abi_check.cpp)
samebrot_configure_target(runtime_abi_check)
target_include_directories(runtime_abi_check PRIVATE
  $<TARGET_PROPERTY:samebrot_cuda_api,INCLUDE_DIRECTORIES>)
target_link_libraries(runtime_abi_check PRIVATE samebrot_cudart)

add_library(runtime_plugin SHARED plugin.cu plugin_part.cu)
samebrot_configure_target(runtime_plugin)
target_compile_definitions(runtime_plugin PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
set_target_properties(runtime_plugin PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON WINDOWS_EXPORT_ALL_SYMBOLS ON)

function(add_runtime_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name}_tests ../need_gpu.cpp ${arg_SOURCES})
  samebrot_configure_target(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE samebrot_test_main samebrot_cudart ${arg_LIBRARIES})
  samebrot_add_gpu_test(${name} ${name}_tests LABELS ${arg_LABELS})
endfunction()

add_runtime_test(runtime_api SOURCES host_test.cpp kernel_test.cu LIBRARIES runtime_plugin)
add_runtime_test(runtime_card SOURCES atomics_test.cu card_test.cu)
set_target_properties(runtime_card_tests PROPERTIES CUDA_ARCHITECTURES 90)
add_executable(runtime_gpus_tests gpus_test.cu)
samebrot_configure_target(runtime_gpus_tests)
target_link_libraries(runtime_gpus_tests PRIVATE samebrot_test_main samebrot_cudart)
add_test(NAME runtime_gpus COMMAND samebrot emulate --gpus 3 -- $<TARGET_FILE:runtime_gpus_tests>)
if(NOT WIN32)
  add_executable(runtime_listener_tests listener_test.cpp)
  samebrot_configure_target(runtime_listener_tests)
  target_include_directories(runtime_listener_tests PRIVATE
    $<TARGET_PROPERTY:samebrot_device,INCLUDE_DIRECTORIES>)
  target_link_libraries(runtime_listener_tests PRIVATE
    samebrot_test_main samebrot_cudart runtime_plugin ${CMAKE_DL_LIBS})
  add_test(NAME runtime_listener COMMAND samebrot emulate -- $<TARGET_FILE:runtime_listener_tests>)

  add_executable(runtime_processes processes.cu)
  samebrot_configure_target(runtime_processes)
  samebrot_add_gpu_test(runtime_processes runtime_processes)

  add_runtime_test(runtime_libraries SOURCES libraries_test.cu)
  set_target_properties(runtime_libraries_tests PROPERTIES CUDA_ARCHITECTURES 90)
  # CUB asks for loops to be unrolled that clang leaves.
  target_compile_options(runtime_libraries_tests PRIVATE
    $<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-Wno-pass-failed>)
endif()

# A user's program, without the kit: as it should be built, and in other ways.
add_library(runtime_scenario_code OBJECT scenarios.cu)
add_executable(runtime_scenarios $<TARGET_OBJECTS:runtime_scenario_code>)
add_executable(runtime_scenarios_static $<TARGET_OBJECTS:runtime_scenario_code>)
set_target_properties(runtime_scenarios runtime_scenarios_static PROPERTIES LINKER_LANGUAGE CUDA)
set_target_properties(runtime_scenarios_static PROPERTIES CUDA_RUNTIME_LIBRARY Static)

add_executable(runtime_card_scenarios card_scenarios.cu)
# Both recurse on purpose.
set_property(TARGET runtime_card_tests runtime_card_scenarios APPEND PROPERTY COMPILE_OPTIONS
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xptxas=--suppress-stack-size-warning>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:SHELL:-Xcuda-ptxas --suppress-stack-size-warning>")

add_executable(runtime_scenarios_without_ptx scenarios.cu)
set_target_properties(runtime_scenarios_without_ptx PROPERTIES CUDA_ARCHITECTURES 90-real)
target_compile_options(runtime_scenarios_without_ptx PRIVATE
  $<$<CUDA_COMPILER_ID:Clang>:--no-cuda-include-ptx=all>)
