# samebrot_find_python(<variable> <module>): a Python that has the module. The first on PATH may be
# another than the one for which the system's packages install it.
function(samebrot_find_python variable module)
  find_program(${variable} NAMES python3 python VALIDATOR _samebrot_has_module
    NO_CMAKE_FIND_ROOT_PATH DOC "A Python that has ${module}")
endfunction()

function(_samebrot_has_module result python)
  execute_process(COMMAND "${python}" -c "import sys, ${module}; assert sys.version_info >= (3, 10)"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

samebrot_find_python(SAMEBROT_PYTEST_PYTHON pytest)
samebrot_find_python(SAMEBROT_MPMATH_PYTHON mpmath)

# samebrot_add_fit_test(<name> <script> <label>): a script of this folder fits its coefficients anew,
# and must get the committed ones.
function(samebrot_add_fit_test name script label)
  if(SAMEBROT_MPMATH_PYTHON)
    add_test(NAME ${name}
      COMMAND "${SAMEBROT_MPMATH_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" --check)
  else()
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: no Python with mpmath")
  endif()
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# The markers of pytest.ini that rule a test out of this build, as a pytest expression.
function(_samebrot_unfit_markers result)
  set(unfit "")
  if(NOT LINUX OR CMAKE_CROSSCOMPILING)
    list(APPEND unfit linux)
  endif()
  if(NOT WIN32)
    list(APPEND unfit windows)
  endif()
  if(NOT MINGW OR NOT CMAKE_CROSSCOMPILING)
    list(APPEND unfit mingw)
  endif()
  if(NOT SAMEBROT_CUDA)
    list(APPEND unfit cuda)
  endif()
  if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
    list(APPEND unfit clang_cuda)
  endif()
  list(JOIN unfit " or " ${result})
  return(PROPAGATE ${result})
endfunction()

# samebrot_add_pytests(<group> [SHORT_NAMES])
# Each function test_<name> of this folder's test_<file>.py becomes the test <group>.<file>.<name>,
# or with SHORT_NAMES <group>.<name>.
function(samebrot_add_pytests group)
  cmake_parse_arguments(PARSE_ARGV 1 arg SHORT_NAMES "" "")
  samebrot_hold_skips()
  if(NOT SAMEBROT_PYTEST_PYTHON)
    add_test(NAME ${group} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: no Python with pytest")
    set_tests_properties(${group} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    return()
  endif()

  set(tests "${PROJECT_SOURCE_DIR}/tests")
  samebrot_glob(files "${CMAKE_CURRENT_SOURCE_DIR}" *.py CONFIGURE_DEPENDS)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files} "${tests}/conftest.py")
  set(pytest "${SAMEBROT_PYTEST_PYTHON}" -B -X utf8 -m pytest -q)
  set(options "--build=${PROJECT_BINARY_DIR}" "--build-config=$<CONFIG>"
    "--program=$<TARGET_FILE:samebrot>")
  set(listing "${CMAKE_CURRENT_BINARY_DIR}/pytests.txt")
  _samebrot_unfit_markers(unfit)
  execute_process(COMMAND ${pytest} --collect-only -m "not (${unfit})" "--ctest-list=${listing}"
    "${CMAKE_CURRENT_SOURCE_DIR}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  set(none_collected 5)
  if(NOT status EQUAL 0 AND NOT status EQUAL none_collected)
    # A broken test file must not stop the build. This test fails, and shows why.
    add_test(NAME ${group} COMMAND ${pytest} ${options} "${CMAKE_CURRENT_SOURCE_DIR}")
    return()
  endif()

  set(prefix "${group}.\\1.")
  if(arg_SHORT_NAMES)
    set(prefix "${group}.")
  endif()
  file(STRINGS "${listing}" lines)
  foreach(line IN LISTS lines)
    separate_arguments(labels UNIX_COMMAND "${line}")
    list(POP_FRONT labels id)
    string(REGEX REPLACE ".*/test_(.*)\\.py::(test_)?" "${prefix}" name "${id}")
    add_test(NAME ${name} COMMAND ${pytest} ${options} "${tests}/${id}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${labels}")
    set_property(DIRECTORY APPEND PROPERTY SAMEBROT_PYTESTS ${name}) # skips.py judges these.
  endforeach()
endfunction()
