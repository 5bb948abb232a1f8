# samebrot_add_crosscheck(): a program against another build of it, as a CTest test.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotTraceable.cmake")

function(_samebrot_find_own_program result)
  if(TARGET samebrot AND NOT SAMEBROT_PROGRAM)
    set(${result} samebrot PARENT_SCOPE)
    return()
  endif()
  # Installed, this file is in <prefix>/share/samebrot/toolchains/kit.
  find_program(SAMEBROT_PROGRAM samebrot HINTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../../bin"
    NO_CMAKE_FIND_ROOT_PATH DOC "The samebrot program, for samebrot_add_crosscheck")
  if(NOT SAMEBROT_PROGRAM)
    message(FATAL_ERROR "samebrot_add_crosscheck needs the samebrot program. Build samebrot with "
      "-DSAMEBROT_TOOLS=ON, or name one: -DSAMEBROT_PROGRAM=/path/to/samebrot")
  endif()
  set(${result} "${SAMEBROT_PROGRAM}" PARENT_SCOPE)
endfunction()

# Makes the targets traceable, and with them the project's own libraries that they link.
function(_samebrot_trace_linked)
  set(waiting ${ARGN})
  set(seen "")
  while(waiting)
    list(POP_FRONT waiting target)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" target "${target}")
    if(NOT TARGET "${target}" OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(aliased ${target} ALIASED_TARGET)
    get_target_property(imported ${target} IMPORTED)
    if(aliased)
      list(APPEND waiting ${aliased})
    elseif(NOT imported)
      samebrot_make_traceable(${target})
      get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
      get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND waiting ${own} ${passed_on})
    endif()
  endwhile()
endfunction()

# samebrot_add_crosscheck(<target> BUILD <folder> | PROGRAM <file or target>
#                         [NAME <test>] [OPTIONS <crosscheck's option>...] [ARGS <word>...])
function(samebrot_add_crosscheck target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BUILD;PROGRAM;NAME" "OPTIONS;ARGS")
  if(NOT TARGET "${target}" OR DEFINED arg_UNPARSED_ARGUMENTS
      OR (DEFINED arg_BUILD AND DEFINED arg_PROGRAM)
      OR NOT (DEFINED arg_BUILD OR DEFINED arg_PROGRAM))
    message(FATAL_ERROR "samebrot_add_crosscheck(${ARGV}): expected an existing target, then BUILD "
      "<folder> or PROGRAM <file or target>, then optionally NAME <test>, OPTIONS <option>... and "
      "ARGS <word>...")
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${target}.crosscheck)
  endif()

  set(targets ${target})
  set(is_itself FALSE)
  if(DEFINED arg_BUILD)
    cmake_path(ABSOLUTE_PATH arg_BUILD BASE_DIRECTORY "${CMAKE_BINARY_DIR}" NORMALIZE)
    file(REAL_PATH "${arg_BUILD}" other_build)
    file(REAL_PATH "${CMAKE_BINARY_DIR}" this_build)
    if(other_build STREQUAL this_build)
      set(is_itself TRUE)
    endif()
    set(other "${other_build}/$<PATH:RELATIVE_PATH,$<TARGET_FILE:${target}>,${CMAKE_BINARY_DIR}>")
  elseif(TARGET "${arg_PROGRAM}")
    list(APPEND targets ${arg_PROGRAM})
    set(other "$<TARGET_FILE:${arg_PROGRAM}>")
  else()
    cmake_path(ABSOLUTE_PATH arg_PROGRAM BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
      OUTPUT_VARIABLE other)
  endif()
  # Deferred, since the project may yet change the targets. EVAL fixes the arguments now.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _samebrot_trace_linked ${targets})")

  if(is_itself)
    add_test(NAME ${arg_NAME}
      COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: the other builds are compared with this one")
    set_tests_properties(${arg_NAME} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  else()
    _samebrot_find_own_program(samebrot)
    add_test(NAME ${arg_NAME} COMMAND "${samebrot}" crosscheck ${arg_OPTIONS}
      "$<TARGET_FILE:${target}>" "${other}" -- ${arg_ARGS})
  endif()
  set_tests_properties(${arg_NAME} PROPERTIES LABELS crosscheck)
endfunction()
