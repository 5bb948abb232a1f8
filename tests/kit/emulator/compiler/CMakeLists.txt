if(NOT TARGET samebrot_back_end)
  add_test(NAME compiler COMMAND "${CMAKE_COMMAND}" -E echo "skipped: this build has no LLVM")
  set_tests_properties(compiler PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  samebrot_hold_skips()
  return()
endif()

add_library(eager_compiler OBJECT eager_compiler.cpp)
samebrot_configure_target(eager_compiler)
target_link_libraries(eager_compiler PUBLIC machine_rig samebrot_compiler)
target_compile_definitions(eager_compiler PRIVATE SAMEBROT_PLUG_IN="$<TARGET_FILE:samebrot_back_end>")
add_dependencies(eager_compiler samebrot_back_end)

samebrot_add_doctest(compiler
  SOURCES ../isa/probe.cpp ../machine/rig_checks.cpp differential_test.cpp forms_test.cpp
    random_program.cpp tiers_test.cpp
  LIBRARIES eager_compiler samebrot_checks)
target_compile_definitions(compiler_tests PRIVATE
  SAMEBROT_GPU_DIGESTS="${CMAKE_CURRENT_SOURCE_DIR}/../isa/gpu_digests.txt")

# All the machine's tests once more, with every kernel compiled.
target_link_libraries(machine_tests PRIVATE eager_compiler)
add_test(NAME compiled_machine COMMAND machine_tests)
set_tests_properties(compiled_machine PROPERTIES ENVIRONMENT SAMEBROT_EMULATOR_COMPILE=always)
