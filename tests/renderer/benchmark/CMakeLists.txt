# The textbook loop keeps each compiler's default flags, so it does not link the kit.
add_library(samebrot_textbook STATIC textbook_cpu.cpp)
target_include_directories(samebrot_textbook PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(samebrot_textbook PUBLIC samebrot::render PRIVATE samebrot_cuda)
set_target_properties(samebrot_textbook PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
if(SAMEBROT_CUDA)
  target_sources(samebrot_textbook PRIVATE textbook_gpu.cu)
  target_link_libraries(samebrot_textbook PRIVATE samebrot_cudart)
else()
  target_sources(samebrot_textbook PRIVATE textbook_no_gpu.cpp)
endif()

add_executable(render_benchmark benchmark.cpp)
samebrot_configure_target(render_benchmark)
target_link_libraries(render_benchmark PRIVATE samebrot_textbook samebrot_api fmt::fmt)
target_compile_definitions(render_benchmark PRIVATE
  "SAMEBROT_BENCHMARK_SCENES=\"${CMAKE_CURRENT_SOURCE_DIR}/scenes\"")
