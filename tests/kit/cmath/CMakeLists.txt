# The tests of samebrot::cmath, its sweep of all floats, and its benchmark.
function(_cmath_target target)
  samebrot_configure_target(${target})
  target_link_libraries(${target} PRIVATE samebrot::cmath ${ARGN})
  # C++17 is the oldest that the header serves. Each architecture would cost as much again.
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES ${architecture})
endfunction()

# A test that builds its own target, which is too costly for every build.
function(_cmath_slow_test name target)
  add_test(NAME ${name}.build
    COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --config $<CONFIG> --target ${target})
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name}.build PROPERTIES LABELS slow FIXTURES_SETUP ${name} RUN_SERIAL ON)
  set_tests_properties(${name} PROPERTIES LABELS slow FIXTURES_REQUIRED ${name})
endfunction()

set(SAMEBROT_CMATH_ARCHITECTURE 75 CACHE STRING
  "The GPU that the tests of samebrot::cmath are built for; newer ones run their PTX")
set(architecture ${SAMEBROT_CMATH_ARCHITECTURE})

add_library(cmath_support STATIC catalogue.cpp)
_cmath_target(cmath_support math_support)

add_executable(cmath_tests cpu.cpp)
_cmath_target(cmath_tests cmath_support)
add_test(NAME cmath COMMAND cmath_tests)

add_executable(cmath_complex complex.cpp)
_cmath_target(cmath_complex)
add_test(NAME cmath_complex COMMAND cmath_complex)

if(NOT MSVC)
  add_executable(cmath_environment environment.cpp)
  _cmath_target(cmath_environment)
  add_test(NAME cmath_environment COMMAND cmath_environment)
endif()

samebrot_add_pytests(cmath)

add_executable(cmath_sweep EXCLUDE_FROM_ALL sweep.cpp
  $<IF:$<BOOL:${SAMEBROT_CUDA}>,sweep_gpu.cu,sweep_no_gpu.cpp>)
_cmath_target(cmath_sweep cmath_support math_harness)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT MSVC)
  set_source_files_properties(sweep.cpp PROPERTIES COMPILE_OPTIONS -mfma)
endif()
_cmath_slow_test(cmath_quick_sweep cmath_sweep cmath_sweep --quick)

if(TARGET MPFR::MPFR)
  add_executable(cmath_accuracy accuracy.cpp)
  _cmath_target(cmath_accuracy cmath_support MPFR::MPFR)
  add_test(NAME cmath_accuracy COMMAND cmath_accuracy)
else()
  add_test(NAME cmath_accuracy COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this build has no MPFR")
endif()
set_tests_properties(cmath_accuracy PROPERTIES LABELS project SKIP_REGULAR_EXPRESSION Skipped)

samebrot_add_fit_test(cmath_coefficients fit.py slow)

if(NOT SAMEBROT_CUDA)
  return()
endif()

add_executable(cmath_gpu_tests gpu.cu)
_cmath_target(cmath_gpu_tests cmath_support math_gpu)
samebrot_add_gpu_test(cmath_gpu cmath_gpu_tests)
samebrot_add_audit(cmath_gpu_tests NAME cmath_audit)
set_property(TEST cmath_audit APPEND PROPERTY LABELS slow)

add_executable(cmath_complex_cuda complex.cu)
_cmath_target(cmath_complex_cuda samebrot_cudart)
add_test(NAME cmath_complex_cuda COMMAND cmath_complex_cuda)

add_library(cmath_floats OBJECT EXCLUDE_FROM_ALL floats.cu)
_cmath_target(cmath_floats)
set_target_properties(cmath_floats PROPERTIES CUDA_PTX_COMPILATION ON)
_cmath_slow_test(cmath_floats cmath_floats "${CMAKE_COMMAND}" -E cat $<TARGET_OBJECTS:cmath_floats>)
set_tests_properties(cmath_floats PROPERTIES
  PASS_REGULAR_EXPRESSION "fma[.]rn[.]f32" FAIL_REGULAR_EXPRESSION "[.]f64")

find_path(SAMEBROT_EIGEN_DIR Eigen/Core PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH)
if(SAMEBROT_EIGEN_DIR)
  add_executable(cmath_libraries EXCLUDE_FROM_ALL libraries.cu)
  _cmath_target(cmath_libraries samebrot_cudart)
  target_include_directories(cmath_libraries SYSTEM PRIVATE "${SAMEBROT_EIGEN_DIR}")
  _cmath_slow_test(cmath_libraries cmath_libraries cmath_libraries)
else()
  add_test(NAME cmath_libraries COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: no Eigen was found")
  set_tests_properties(cmath_libraries PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()

add_library(cmath_cuda_speed OBJECT EXCLUDE_FROM_ALL speed.cu)
samebrot_configure_target(cmath_cuda_speed)
set_target_properties(cmath_cuda_speed PROPERTIES CUDA_ARCHITECTURES ${architecture})
target_compile_definitions(cmath_cuda_speed PRIVATE SAMEBROT_SPEED=cuda_speed)
add_library(cmath_our_speed OBJECT EXCLUDE_FROM_ALL speed.cu)
_cmath_target(cmath_our_speed)
target_compile_definitions(cmath_our_speed PRIVATE SAMEBROT_SPEED=our_speed)
add_executable(cmath_benchmark EXCLUDE_FROM_ALL benchmark.cpp)
_cmath_target(cmath_benchmark cmath_cuda_speed cmath_our_speed cmath_support math_gpu)
