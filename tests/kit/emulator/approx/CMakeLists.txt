# The models of the approximate instructions: against the GPU's digests, and against a GPU.
samebrot_add_doctest(approx SOURCES model_test.cpp LIBRARIES samebrot_approx Threads::Threads)
add_test(NAME approx_full COMMAND approx_tests --no-skip --test-case=full)
set_tests_properties(approx_full PROPERTIES LABELS slow)

add_library(approx_fitting STATIC fit.cpp)
samebrot_configure_target(approx_fitting)
target_link_libraries(approx_fitting PUBLIC samebrot_approx fmt::fmt)

samebrot_add_doctest(approx_fitting SOURCES fit_test.cpp LIBRARIES approx_fitting)
target_compile_definitions(approx_fitting_tests PRIVATE
  "SAMEBROT_SEGMENTS_FILE=\"${PROJECT_SOURCE_DIR}/src/kit/emulator/approx/segments.hpp\"")
set_tests_properties(approx_fitting PROPERTIES LABELS project)

if(NOT SAMEBROT_CUDA)
  return()
endif()

add_library(approx_gpu STATIC gpu.cu)
samebrot_configure_target(approx_gpu)
target_include_directories(approx_gpu PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(approx_gpu PUBLIC samebrot_approx samebrot_cudart)
# ex2 and tanh of bfloat16 need sm_90. Later GPUs compile its PTX.
set_target_properties(approx_gpu PROPERTIES CUDA_ARCHITECTURES 90)

add_executable(approx_fit fit_main.cpp)
samebrot_configure_target(approx_fit)
target_link_libraries(approx_fit PRIVATE approx_fitting approx_gpu)

add_executable(approx_gpu_tests gpu_test.cpp)
samebrot_configure_target(approx_gpu_tests)
target_link_libraries(approx_gpu_tests PRIVATE approx_gpu math_gpu samebrot_test_main fmt::fmt)
add_test(NAME approx_gpu COMMAND approx_gpu_tests --test-case=sample)
add_test(NAME approx_gpu_full COMMAND approx_gpu_tests --test-case=full)
set_tests_properties(approx_gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
set_tests_properties(approx_gpu_full PROPERTIES LABELS "gpu;slow" SKIP_RETURN_CODE 77)
