# samebrot_add_audit(): the PTX audit of a target, as a CTest test.
include_guard(GLOBAL)

set(SAMEBROT_AUDITOR "" CACHE STRING
  "A command that audits PTX on this machine, such as samebrot;audit. Empty builds one.")

# The auditor needs only the standard library, so the kit ships its sources, laid out as here.
function(samebrot_add_audit_library)
  cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../src")
  set(sources audit diagnostics hazard lexer line_table module symbol)
  if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    list(APPEND sources demangle_none)
  else()
    list(APPEND sources demangle_itanium)
  endif()
  list(TRANSFORM sources REPLACE ".+" "audit/\\0.cpp")
  list(TRANSFORM sources PREPEND "${root}/")
  add_library(samebrot_audit STATIC ${sources})
  target_compile_features(samebrot_audit PUBLIC cxx_std_20)
  target_include_directories(samebrot_audit PUBLIC "${root}"
    "$<TARGET_PROPERTY:samebrot::portable,INTERFACE_INCLUDE_DIRECTORIES>")
  set_target_properties(samebrot_audit PROPERTIES CXX_SCAN_FOR_MODULES OFF)
endfunction()

function(_samebrot_auditor_command result)
  if(SAMEBROT_AUDITOR)
    set(${result} "${SAMEBROT_AUDITOR}" PARENT_SCOPE)
    return()
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
    message(FATAL_ERROR "samebrot_add_audit builds its auditor from C++ and runs it here. Enable "
      "CXX in project() and, when cross-compiling, set CMAKE_CROSSCOMPILING_EMULATOR; or name an "
      "installed auditor: -DSAMEBROT_AUDITOR=\"samebrot;audit\"")
  endif()
  if(NOT TARGET samebrot-audit)
    if(NOT TARGET samebrot_audit)
      samebrot_add_audit_library()
      set_target_properties(samebrot_audit PROPERTIES UNITY_BUILD ON)
    endif()
    add_executable(samebrot-audit
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../src/audit/standalone_main.cpp")
    target_link_libraries(samebrot-audit PRIVATE samebrot_audit)
    set_target_properties(samebrot-audit PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  endif()
  set(${result} ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:samebrot-audit>" PARENT_SCOPE)
endfunction()

# samebrot_add_audit(<target> [NAME <test>] [ARCHITECTURES <number>...] [ALLOW <hazard>...])
function(samebrot_add_audit target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME" "ARCHITECTURES;ALLOW")
  if(NOT TARGET "${target}" OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "samebrot_add_audit(${ARGV}): expected an existing target, then "
      "optionally NAME <test>, ARCHITECTURES <number>... and ALLOW <hazard>...")
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${target}.audit)
  endif()

  # The test reads the very commands that build the target, so no flag can escape it.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  _samebrot_auditor_command(auditor)
  if(arg_ALLOW)
    list(JOIN arg_ALLOW "," hazards)
    list(APPEND auditor --allow ${hazards})
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}/$<CONFIG>")
  file(GENERATE OUTPUT "${folder}/settings.cmake" CONTENT "\
set(target [==[${target}]==])
set(objects [==[$<TARGET_OBJECTS:${target}>]==])
set(target_folder [==[$<TARGET_PROPERTY:${target},BINARY_DIR>]==])
set(database [==[${CMAKE_BINARY_DIR}/compile_commands.json]==])
set(generator [==[${CMAKE_GENERATOR}]==])
set(architectures [==[${arg_ARCHITECTURES}]==])
set(auditor [==[${auditor}]==])
")
  add_test(NAME ${arg_NAME} COMMAND "${CMAKE_COMMAND}" "-Dfolder=${folder}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SamebrotRunAudit.cmake")
  set_tests_properties(${arg_NAME} PROPERTIES
    LABELS audit SKIP_REGULAR_EXPRESSION "The audit is skipped:")
endfunction()
