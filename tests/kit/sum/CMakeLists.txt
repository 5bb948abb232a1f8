# The tests of samebrot/sum.hpp, and its benchmark.
add_library(sum_cases STATIC cases.cpp)
samebrot_configure_target(sum_cases)
target_link_libraries(sum_cases PRIVATE GMP::GMP fmt::fmt)

samebrot_add_doctest(sum SOURCES host_test.cpp LIBRARIES sum_cases Threads::Threads)

if(NOT SAMEBROT_CUDA)
  return()
endif()

add_executable(sum_gpu_tests device.cu device_test.cpp)
add_executable(sum_benchmark EXCLUDE_FROM_ALL benchmark.cu)
foreach(target IN ITEMS sum_gpu_tests sum_benchmark)
  samebrot_configure_target(${target})
  # C++17 is the oldest that the header serves.
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 17)
endforeach()
target_link_libraries(sum_gpu_tests PRIVATE sum_cases samebrot_test_main)
samebrot_add_gpu_test(sum_gpu sum_gpu_tests ARGS --test-suite-exclude=large)
# Hundreds of millions of terms, which are too many for the emulator.
add_test(NAME sum_gpu_large COMMAND sum_gpu_tests --test-suite=large)
set_tests_properties(sum_gpu_large PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
