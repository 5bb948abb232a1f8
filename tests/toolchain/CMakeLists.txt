find_package(Python3 COMPONENTS Interpreter)

# Makes a CTest test of each test function in <module>.py.
function(samebrot_add_toolchain_tests module)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LABELS)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${module}.py)
  file(STRINGS ${module}.py definitions REGEX "^def test_")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "^def test_([a-z0-9_]+).*" "\\1" name "${definition}")
    add_test(NAME toolchain.${module}.${name}
      COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/harness.py" ${module} ${name}
        "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
    set_tests_properties(toolchain.${module}.${name} PROPERTIES
      SKIP_RETURN_CODE 77 LABELS "${arg_LABELS}")
  endforeach()
endfunction()

# The tests drive Linux's compilers and tools.
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  return()
elseif(NOT Python3_FOUND)
  add_test(NAME toolchain COMMAND sh -c "echo 'skipped: no python3'; exit 77")
  set_tests_properties(toolchain PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

foreach(module preflight msvc_gate clashes mingw_shim dependencies)
  samebrot_add_toolchain_tests(${module} LABELS project)
endforeach()

if(SAMEBROT_CUDA)
  # Never built: the editor test needs only its compile command.
  add_library(editor_sample OBJECT EXCLUDE_FROM_ALL program/launch.cu)
  samebrot_configure_target(editor_sample)
  samebrot_add_toolchain_tests(editor)
endif()
if(SAMEBROT_CUDA AND MINGW)
  samebrot_add_toolchain_tests(windows_program)
endif()
