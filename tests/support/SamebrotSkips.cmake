# Makes a failure of each skip that tests/expected_skips.cmake does not list.

# expect_skips([TESTS <name>...] [LABELS <label>...] [REASONS <text>...] [UNLESS_SET_UP <name>...])
# CTest's own tests go by name or label, and pytest's by the reason that they give. A * stands for
# any text. With UNLESS_SET_UP, the reasons do not count once the build's preset, or a word of the
# environment's SAMEBROT_SET_UP, is one of those names for ci/setup.
function(expect_skips)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TESTS;LABELS;REASONS;UNLESS_SET_UP")
  list(TRANSFORM arg_TESTS REPLACE "[.]" "[.]")
  list(TRANSFORM arg_TESTS REPLACE "[*]" ".*")
  list(JOIN arg_UNLESS_SET_UP " " names)
  list(TRANSFORM arg_REASONS APPEND "\t${names}\n")
  set_property(GLOBAL APPEND PROPERTY SAMEBROT_SKIPPING_TESTS ${arg_TESTS})
  set_property(GLOBAL APPEND PROPERTY SAMEBROT_SKIPPING_LABELS ${arg_LABELS})
  set_property(GLOBAL APPEND_STRING PROPERTY SAMEBROT_SKIP_REASONS ${arg_REASONS})
endfunction()

# Reads the list, and passes the reasons on to skips.py.
function(samebrot_read_expected_skips file)
  include("${file}")
  get_property(reasons GLOBAL PROPERTY SAMEBROT_SKIP_REASONS)
  string(REPLACE ";" "" reasons "${reasons}")
  file(WRITE "${PROJECT_BINARY_DIR}/expected_skips.txt" "${reasons}")
endfunction()

# Holds this folder's tests to the list, once they are all added. CMake 3.25 cannot reach a test from
# another folder, so samebrot_add_doctest() and its kin call this.
function(samebrot_hold_skips)
  get_directory_property(is_held SAMEBROT_HOLDS_SKIPS)
  if(NOT is_held)
    set_property(DIRECTORY PROPERTY SAMEBROT_HOLDS_SKIPS TRUE)
    cmake_language(DEFER CALL _samebrot_fail_other_skips)
  endif()
endfunction()

function(_samebrot_fail_other_skips)
  get_property(patterns GLOBAL PROPERTY SAMEBROT_SKIPPING_TESTS)
  list(JOIN patterns "|" pattern)
  get_property(skipping_labels GLOBAL PROPERTY SAMEBROT_SKIPPING_LABELS)
  get_directory_property(tests TESTS)
  get_directory_property(pytests SAMEBROT_PYTESTS)
  foreach(test IN LISTS tests)
    get_property(labels TEST ${test} PROPERTY LABELS)
    set(other_labels "${labels}")
    list(REMOVE_ITEM other_labels ${skipping_labels})
    if(test IN_LIST pytests OR test MATCHES "^(${pattern})$" OR NOT other_labels STREQUAL "${labels}")
      continue()
    endif()
    get_property(words TEST ${test} PROPERTY SKIP_REGULAR_EXPRESSION)
    set_property(TEST ${test} APPEND PROPERTY FAIL_REGULAR_EXPRESSION ${words})
    set_property(TEST ${test} PROPERTY SKIP_REGULAR_EXPRESSION)
    set_property(TEST ${test} PROPERTY SKIP_RETURN_CODE)
  endforeach()
endfunction()

# Stops at a folder, at or below <folder>, whose tests could skip unseen.
function(samebrot_check_skips_are_held folder)
  get_directory_property(tests DIRECTORY "${folder}" TESTS)
  get_directory_property(is_held DIRECTORY "${folder}" SAMEBROT_HOLDS_SKIPS)
  if(tests AND NOT is_held)
    message(FATAL_ERROR "${folder} adds tests, so it must call samebrot_hold_skips().")
  endif()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    samebrot_check_skips_are_held("${child}")
  endforeach()
endfunction()
