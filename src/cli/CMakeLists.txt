function(_samebrot_configure_commands target)
  samebrot_configure_target(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PRIVATE samebrot_support CLI11::CLI11 fmt::fmt
    nlohmann_json::nlohmann_json Threads::Threads)
  # Nothing here is hot, and optimising CLI11 more than doubles the time to compile it. clang's
  # -Og is as slow as its -O1.
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      $<$<NOT:$<CONFIG:Debug>>:$<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>>)
  endif()
  # The generator expression keeps Visual Studio from adding a folder for the configuration.
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
endfunction()

# What samebrot and samebrot-demo share.
add_library(samebrot_cli OBJECT console.cpp emulate.cpp hazard_flags.cpp interrupt.cpp main.cpp)
_samebrot_configure_commands(samebrot_cli)
samebrot_compile_together(samebrot_cli)
target_link_libraries(samebrot_cli PRIVATE samebrot_hazards)
target_compile_definitions(samebrot_cli PRIVATE SAMEBROT_VERSION="${PROJECT_VERSION}")

add_executable(samebrot audit.cpp crosscheck.cpp flags.cpp)
_samebrot_configure_commands(samebrot)
samebrot_compile_together(samebrot)
include(flags.cmake)
target_link_libraries(samebrot PRIVATE
  samebrot_cli samebrot_crosscheck samebrot_hazards samebrot_toolkit)
add_dependencies(samebrot samebrot_stand_ins)

if(NOT SAMEBROT_RENDERER)
  target_sources(samebrot_cli PRIVATE renderer_absent.cpp)
  return()
endif()
target_sources(samebrot_cli PRIVATE compare.cpp find.cpp info.cpp launch.cpp output_names.cpp
  plain_warning.cpp progress.cpp render.cpp render_flags.cpp renderer_present.cpp tally.cpp zoom.cpp)
target_link_libraries(samebrot_cli PRIVATE samebrot_cluster samebrot_film samebrot_find)

# For ci/demo: the program and the stand-ins, less all that only audits and crosschecks.
add_executable(samebrot-demo EXCLUDE_FROM_ALL checks_absent.cpp)
_samebrot_configure_commands(samebrot-demo)
target_link_libraries(samebrot-demo PRIVATE samebrot_cli)
get_target_property(stand_ins samebrot_stand_ins MANUALLY_ADDED_DEPENDENCIES)
list(FILTER stand_ins EXCLUDE REGEX tracer)
add_custom_target(samebrot-demo-emulator)
add_dependencies(samebrot-demo-emulator ${stand_ins})

set(cuda_compiler "")
set(toolkit "")
set(architectures "")
if(SAMEBROT_CUDA)
  set(cuda_compiler "${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION}")
  string(REPLACE NVIDIA nvcc cuda_compiler "${cuda_compiler}")
  set(toolkit "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
endif()
configure_file(build_info.cpp.in build_info.cpp @ONLY)
target_sources(samebrot_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
# A cache can then share the slow object between presets.
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
