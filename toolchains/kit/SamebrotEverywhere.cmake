# SAMEBROT_PORTABLE: the whole kit on every target of a project that knows nothing of it.
# SAMEBROT_TRACEABLE: only what the emulator and crosscheck need.
# The toolchain files include this. It acts once the project has defined all its targets.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

option(SAMEBROT_PORTABLE "Put samebrot's kit on every target" OFF)
option(SAMEBROT_TRACEABLE "Give every target the shared CUDA runtime, PTX and line tables" OFF)
get_property(samebrot_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT (SAMEBROT_PORTABLE OR SAMEBROT_TRACEABLE) OR samebrot_in_try_compile OR CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/SamebrotOverrides.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotCmath.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotTraceable.cmake")

function(_samebrot_define_kit)
  # In the source tree, and in an install.
  find_path(samebrot_headers samebrot/compat/strict.hpp NO_CACHE NO_DEFAULT_PATH
    NO_CMAKE_FIND_ROOT_PATH PATHS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../include"
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../../include")
  if(NOT samebrot_headers)
    message(FATAL_ERROR "SAMEBROT_PORTABLE needs samebrot's headers. Use a toolchain file where it "
      "stands: in the source tree, or in <prefix>/share/samebrot beside <prefix>/include.")
  endif()
  samebrot_define_cmath("${samebrot_headers}")
endfunction()

function(_samebrot_make_portable target)
  samebrot_override_target(${target})
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    return()
  endif()
  # Not target_link_libraries(), which has two signatures that cannot be mixed, and would put the
  # kit into a static library's exported interface.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES samebrot::cmath)
  set_property(TARGET ${target} PROPERTY SAMEBROT_FAST_MATH_FLAGS "")
  # clang would refuse these in code that was written for a standard before C++17.
  target_compile_options(${target} PRIVATE
    "$<$<OR:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<COMPILE_LANG_AND_ID:CUDA,Clang>>:-Wno-register;-Wno-dynamic-exception-spec>")
endfunction()

function(_samebrot_finish_project)
  if(SAMEBROT_PORTABLE)
    _samebrot_define_kit()
  endif()
  samebrot_project_targets(targets)
  foreach(target IN LISTS targets)
    if(SAMEBROT_PORTABLE)
      _samebrot_make_portable(${target})
    endif()
    samebrot_make_traceable(${target})
  endforeach()
endfunction()

function(_samebrot_notice_folder)
  get_directory_property(noticed samebrot_noticed)
  if(noticed)
    return()
  endif()
  set_directory_properties(PROPERTIES samebrot_noticed TRUE)
  # Deferred twice, to come after the calls that the project defers.
  cmake_language(DEFER CALL cmake_language DEFER CALL samebrot_share_imported_runtime)
  if(SAMEBROT_PORTABLE)
    cmake_language(DEFER CALL cmake_language DEFER CALL samebrot_override_folder)
  endif()
endfunction()

# CMake has no hook for a new folder, but reads this variable whenever it makes a target to compile.
variable_watch(CMAKE_CXX_VISIBILITY_PRESET _samebrot_notice_folder)
_samebrot_notice_folder()
cmake_language(DEFER CALL cmake_language DEFER CALL _samebrot_finish_project)
