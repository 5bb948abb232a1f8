# samebrot_add_audit(): the PTX audit of a target, as a CTest test.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

set(SAMEBROT_AUDITOR "" CACHE STRING
  "A command that audits PTX on this machine, such as samebrot;audit. Empty builds one.")

# The auditor needs only the standard library, so the kit ships its sources, laid out as here.
# Sets <result> to those of one layer: ptx or audit.
function(samebrot_auditor_sources result layer)
  set(audit audit call_graph call_names closed_libraries diagnostics exact_idioms findings
    fingerprints hazard maths_calls module source_calls source_files)
  set(ptx declaration expression lexer line_table opcode operands parser symbol toolchain_header)
  if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    list(APPEND ptx demangle_none)
  else()
    list(APPEND ptx demangle_itanium)
  endif()
  cmake_path(SET folder NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../src/kit/${layer}/")
  list(TRANSFORM ${layer} APPEND .cpp OUTPUT_VARIABLE ${result})
  list(TRANSFORM ${result} PREPEND "${folder}")
  return(PROPAGATE ${result})
endfunction()

function(_samebrot_add_auditor)
  cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../src/kit")
  samebrot_auditor_sources(ptx_sources ptx)
  samebrot_auditor_sources(audit_sources audit)
  add_executable(samebrot-audit ${ptx_sources} ${audit_sources} "${root}/audit/standalone_main.cpp"
    "${root}/../support/base/cxx_tokens.cpp" "${root}/../support/base/strings.cpp")
  target_compile_features(samebrot-audit PRIVATE cxx_std_20)
  target_include_directories(samebrot-audit PRIVATE "${root}" "${root}/../support"
    "$<TARGET_PROPERTY:samebrot::portable,INTERFACE_INCLUDE_DIRECTORIES>")
  set_target_properties(samebrot-audit PROPERTIES
    CXX_SCAN_FOR_MODULES OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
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
    _samebrot_add_auditor()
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
