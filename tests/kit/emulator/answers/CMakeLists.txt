if(NOT samebrot_can_emulate)
  return()
endif()

add_executable(runtime_answers ../need_gpu.cpp ask.cpp blas_questions.cpp capture_questions.cpp
  device_questions.cpp driver.cpp driver_questions.cpp graph_questions.cpp graphs.cpp kernels.cu
  memory_questions.cpp per_thread.cpp stream_questions.cpp tensor_questions.cpp
  texture_questions.cpp)
samebrot_configure_target(runtime_answers)
target_compile_definitions(runtime_answers PRIVATE
  SAMEBROT_GPU_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/gpu_answers.txt")
target_link_libraries(runtime_answers PRIVATE samebrot_test_main samebrot_cudart fmt::fmt ${CMAKE_DL_LIBS})
# They only ask, and are far quicker to compile this way.
target_compile_options(runtime_answers PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>)
set_target_properties(runtime_answers PROPERTIES CUDA_ARCHITECTURES 90)
samebrot_add_gpu_test(runtime_answers runtime_answers ARGS --test-suite-exclude=fatal,blas)
samebrot_add_gpu_test(runtime_answers_blas runtime_answers ARGS --test-suite=blas)
samebrot_add_gpu_test(runtime_answers_fatal runtime_answers ARGS --test-suite=fatal)
