# samebrot_add_gpu_test(<name> <program> [ARGS <word>...] [LABELS <label>...]
#                       [EMULATED_LABELS <label>...])
# Adds two tests of a target that runs kernels, so that a report says where they ran:
#   <name>           on a GPU. The program exits with 77, for a skip, if it finds none and
#                    SAMEBROT_REQUIRE_GPU is not 1.
#   <name>.emulated  in the emulator, where it may not skip.
function(samebrot_add_gpu_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGS;LABELS;EMULATED_LABELS")
  samebrot_hold_skips()
  add_test(NAME ${name} COMMAND ${program} ${arg_ARGS})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(samebrot_can_emulate)
    add_test(NAME ${name}.emulated COMMAND samebrot emulate -- $<TARGET_FILE:${program}> ${arg_ARGS})
  else()
    add_test(NAME ${name}.emulated
      COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this build links the static CUDA runtime")
    set_tests_properties(${name}.emulated PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endif()
  set_property(TEST ${name} PROPERTY LABELS gpu ${arg_LABELS})
  set_property(TEST ${name}.emulated PROPERTY LABELS emulated ${arg_LABELS} ${arg_EMULATED_LABELS})
  # doctest passes when its filter matches nothing.
  set_tests_properties(${name} ${name}.emulated PROPERTIES
    FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()
