add_library(samebrot_test_main STATIC support/doctest.cpp support/main.cpp)
samebrot_configure_target(samebrot_test_main)
target_link_libraries(samebrot_test_main PUBLIC doctest::doctest)
target_include_directories(samebrot_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(samebrot_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(MINGW)
  # MinGW frees a thread's variables before it destroys them, so a check on a second thread would
  # corrupt the heap. No test checks on two threads at once.
  target_compile_definitions(samebrot_test_main PRIVATE DOCTEST_THREAD_LOCAL=)
endif()

# The program is built anyway, so samebrot_add_audit() need not build an auditor.
set(SAMEBROT_AUDITOR ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:samebrot>" audit)

include(support/SamebrotSkips.cmake)
samebrot_read_expected_skips(expected_skips.cmake)

# samebrot_add_doctest(<name> SOURCES <file>... [LIBRARIES <target>...])
# Builds <name>_tests and runs it as the test <name>.
function(samebrot_add_doctest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  samebrot_configure_target(${name}_tests)
  samebrot_compile_together(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE samebrot_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_tests)
  samebrot_hold_skips()
endfunction()

include(support/SamebrotGpuTest.cmake)
include(support/SamebrotPytest.cmake)

foreach(folder IN ITEMS base kit renderer cli toolchain docs)
  add_subdirectory(${folder})
endforeach()
samebrot_check_skips_are_held("${CMAKE_CURRENT_SOURCE_DIR}")
