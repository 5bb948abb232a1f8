add_executable(samebrot
  audit.cpp
  console.cpp
  crosscheck.cpp
  emulate.cpp
  interrupt.cpp
  main.cpp)
samebrot_configure_target(samebrot)
include(flags.cmake)
target_link_libraries(samebrot PRIVATE
  samebrot_audit samebrot_crosscheck samebrot_launcher samebrot_support samebrot_toolkit
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
add_dependencies(samebrot samebrot_stand_ins)
if(SAMEBROT_RENDERER)
  target_sources(samebrot PRIVATE compare.cpp find.cpp info.cpp launch.cpp output_names.cpp
    plain_warning.cpp progress.cpp render.cpp render_flags.cpp renderer_present.cpp tally.cpp
    zoom.cpp)
  target_link_libraries(samebrot PRIVATE samebrot_cluster samebrot_film samebrot_find)
else()
  target_sources(samebrot PRIVATE renderer_absent.cpp)
endif()
# Nothing here is hot, and optimising CLI11 more than doubles the time to compile each command.
if(NOT MSVC)
  target_compile_options(samebrot PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
endif()
# The generator expression keeps Visual Studio from adding a folder for the configuration.
set_target_properties(samebrot PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

set(cuda_compiler "")
set(toolkit "")
set(architectures "")
if(SAMEBROT_CUDA)
  set(cuda_compiler "${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION}")
  string(REPLACE NVIDIA nvcc cuda_compiler "${cuda_compiler}")
  set(toolkit "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
endif()
configure_file(build_info.hpp.in generated/cli/build_info.hpp @ONLY)
target_include_directories(samebrot PRIVATE
  "${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_BINARY_DIR}/generated")
# Not from build_info.hpp: builds that differ only there can then share this slow object in a cache.
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS SAMEBROT_VERSION="${PROJECT_VERSION}")
