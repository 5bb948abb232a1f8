add_library(samebrot_golden STATIC golden.cpp)
samebrot_configure_target(samebrot_golden)
target_link_libraries(samebrot_golden PUBLIC samebrot_api)
target_include_directories(samebrot_golden PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(samebrot_golden PRIVATE
  "SAMEBROT_GOLDEN_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

add_library(golden_cases OBJECT golden_test.cpp)
samebrot_configure_target(golden_cases)
target_link_libraries(golden_cases PUBLIC samebrot_test_main samebrot_golden samebrot_textbook)

add_executable(golden_tests)
samebrot_configure_target(golden_tests)
target_link_libraries(golden_tests PRIVATE golden_cases)

set(cases scalar bands textbook mismatch)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND cases avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  list(APPEND cases neon)
endif()
samebrot_hold_skips()
foreach(case IN LISTS cases)
  add_test(NAME golden.${case} COMMAND golden_tests --test-case=${case})
  set_tests_properties(golden.${case} PROPERTIES
    SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
if(SAMEBROT_CUDA)
  samebrot_add_gpu_test(golden.gpu golden_tests ARGS --test-case=gpu)
  samebrot_add_gpu_test(golden.gpu_large golden_tests ARGS --test-case=gpu_large
    EMULATED_LABELS slow)
endif()

# The same test must fail, with no GPU, once the kernels alone are wrong.
if(samebrot_can_emulate AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  add_executable(golden_faulty_tests faulty_kernels.cu)
  samebrot_configure_target(golden_faulty_tests)
  target_link_libraries(golden_faulty_tests PRIVATE golden_cases)
  set_target_properties(golden_faulty_tests PROPERTIES CUDA_ARCHITECTURES 90)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faulty")
  add_test(NAME golden.planted_fault.emulated WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faulty"
    COMMAND samebrot emulate -- $<TARGET_FILE:golden_faulty_tests> --test-case=gpu --abort-after=1)
  set_tests_properties(golden.planted_fault.emulated PROPERTIES
    LABELS "emulated;project" PASS_REGULAR_EXPRESSION "differ.*Status: FAILURE")
endif()

add_executable(golden_renewer EXCLUDE_FROM_ALL renew.cpp)
samebrot_configure_target(golden_renewer)
target_link_libraries(golden_renewer PRIVATE samebrot_golden)
add_custom_target(renew-goldens COMMAND golden_renewer VERBATIM)
