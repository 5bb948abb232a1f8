# The tests of samebrot/math.hpp, its sweep of all floats, and its benchmark.
set(fma_options "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(fma_options "$<IF:$<CXX_COMPILER_ID:MSVC>,/arch:AVX2,-mfma>")
endif()

add_library(math_with_fma OBJECT cpu.cpp)
samebrot_configure_target(math_with_fma)
target_compile_definitions(math_with_fma PRIVATE SAMEBROT_MATH_ENTRY=fma_function)
target_compile_options(math_with_fma PRIVATE ${fma_options})

add_library(math_support STATIC cpu.cpp functions.cpp samples.cpp $<TARGET_OBJECTS:math_with_fma>)
samebrot_configure_target(math_support)
target_compile_definitions(math_support PRIVATE SAMEBROT_MATH_ENTRY=baseline_function)

samebrot_add_doctest(math SOURCES basic_test.cpp digest_test.cpp LIBRARIES math_support)

add_library(math_linkage OBJECT linkage.cpp)
samebrot_configure_target(math_linkage)
set_target_properties(math_linkage PROPERTIES CXX_STANDARD 17)
if(NOT MSVC)
  target_compile_options(math_linkage PRIVATE -O0 ${fma_options})
  add_test(NAME math_linkage COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}"
    "-DOBJECT=$<TARGET_OBJECTS:math_linkage>" -P "${CMAKE_CURRENT_SOURCE_DIR}/linkage.cmake")
endif()

add_library(math_gpu STATIC $<IF:$<BOOL:${SAMEBROT_CUDA}>,gpu.cu,no_gpu.cpp>)
samebrot_configure_target(math_gpu)
if(SAMEBROT_CUDA)
  target_link_libraries(math_gpu PUBLIC samebrot_cudart)
  set_target_properties(math_gpu PROPERTIES CUDA_STANDARD 17) # The oldest that the header serves.
  samebrot_add_audit(math_gpu NAME math_audit)
  set_property(TEST math_audit APPEND PROPERTY LABELS thorough)
  add_executable(math_gpu_tests gpu_test.cpp)
  samebrot_configure_target(math_gpu_tests)
  target_link_libraries(math_gpu_tests PRIVATE math_gpu math_support samebrot_test_main)
  samebrot_add_gpu_test(math_gpu math_gpu_tests)
endif()

add_library(math_harness STATIC EXCLUDE_FROM_ALL harness.cpp)
samebrot_configure_target(math_harness)
target_link_libraries(math_harness PUBLIC math_gpu PRIVATE Threads::Threads)

samebrot_add_fit_test(math_coefficients coefficients.py project)

if(NOT TARGET MPFR::MPFR)
  add_test(NAME math_accuracy COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this build has no MPFR")
  set_tests_properties(math_accuracy PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

add_library(math_reference STATIC reference.cpp)
samebrot_configure_target(math_reference)
target_link_libraries(math_reference PUBLIC math_support PRIVATE MPFR::MPFR)

samebrot_add_doctest(math_accuracy SOURCES accuracy_test.cpp LIBRARIES math_reference)

add_executable(math_sweep sweep.cpp)
samebrot_configure_target(math_sweep)
target_link_libraries(math_sweep PRIVATE math_harness math_reference)
add_test(NAME math_quick_sweep COMMAND math_sweep --quick)
set_tests_properties(math_quick_sweep PROPERTIES LABELS project)

if(SAMEBROT_CUDA)
  add_executable(math_benchmark EXCLUDE_FROM_ALL benchmark.cu)
  samebrot_configure_target(math_benchmark)
  set_target_properties(math_benchmark PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(math_benchmark PRIVATE math_gpu math_reference Threads::Threads)
endif()
