# CTest reads this before a project's tests. It has the test that SAMEBROT_TEST names run through
# the script SAMEBROT_TEST_SCRIPT, with all its properties, so that its exit status can be seen.
if(DEFINED ENV{SAMEBROT_TEST} AND NOT COMMAND _add_test)
  function(add_test name)
    if("${name}" STREQUAL "$ENV{SAMEBROT_TEST}")
      _add_test("${name}" "$ENV{SAMEBROT_TEST_SCRIPT}")
      return()
    endif()
    # A list would lose empty arguments, and split those with a semicolon.
    set(words "")
    math(EXPR last "${ARGC} - 1")
    foreach(at RANGE ${last})
      string(APPEND words " \"\${ARGV${at}}\"")
    endforeach()
    cmake_language(EVAL CODE "_add_test(${words})")
  endfunction()
endif()
