find_package(Python3 3.10 QUIET COMPONENTS Interpreter)

# samebrot_add_cli_test(<name> [<label>...]) runs test_<name>.py against the program.
# Python is named by its path: CMake 3.25 would run its target under a cross build's emulator.
function(samebrot_add_cli_test name)
  if(Python3_FOUND)
    add_test(NAME cli.${name} COMMAND "${Python3_EXECUTABLE}" -B -X utf8
      "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py"
      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:samebrot>)
  else()
    add_test(NAME cli.${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: no Python")
    set_tests_properties(cli.${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  endif()
  set_tests_properties(cli.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${ARGN}")
endfunction()

samebrot_add_cli_test(render)
samebrot_add_cli_test(inspect)
samebrot_add_cli_test(zoom)
samebrot_add_cli_test(other_readers project)
if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  samebrot_add_cli_test(faults)
  samebrot_add_cli_test(memory project)
  samebrot_add_cli_test(mpi project)
  samebrot_add_cli_test(mpi_mixed project)
endif()
