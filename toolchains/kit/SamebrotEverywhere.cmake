# SAMEBROT_PORTABLE: the whole kit on every target of a project that knows nothing of it.
# The toolchain files include this. It acts once the project has defined all its targets.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

option(SAMEBROT_PORTABLE "Put samebrot's kit on every target" OFF)
get_property(samebrot_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT SAMEBROT_PORTABLE OR samebrot_in_try_compile OR CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/SamebrotOverrides.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotCmath.cmake")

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

# The emulator stands in for the shared runtime, and the loader must find the real one.
function(_samebrot_use_shared_runtime target)
  get_property(runtime TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  if(NOT runtime)
    set_property(TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY Shared)
  endif()
  file(GLOB libraries "${CUDAToolkit_ROOT}/lib/libcudart.so" "${CUDAToolkit_ROOT}/lib64/libcudart.so")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(libraries AND "CUDA" IN_LIST languages AND NOT CMAKE_CROSSCOMPILING)
    list(GET libraries 0 library)
    file(REAL_PATH "${library}" library)
    cmake_path(GET library PARENT_PATH folder)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${folder}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${folder}")
  endif()
endfunction()

# <flags> are the target's own, which name its architectures if CMake's property is off.
function(_samebrot_embed_ptx target flags)
  get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  get_target_property(folder ${target} SOURCE_DIR)
  get_directory_property(native DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_ARCHITECTURES_NATIVE)
  if(architectures STREQUAL "native" AND native MATCHES "^[0-9]")
    set(architectures ${native})
  endif()
  if(architectures MATCHES "^([0-9]+[a-z]?-real;?)+$")
    list(SORT architectures COMPARE NATURAL)
    string(REGEX REPLACE "-real$" "" architectures "${architectures}")
    set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${architectures}")
  elseif(NOT architectures AND NOT flags MATCHES "code=[^ ;]*compute_"
      AND flags MATCHES ".*arch=(compute_[0-9]+[a-z]?)")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-gencode=arch=${CMAKE_MATCH_1},code=${CMAKE_MATCH_1}>")
  endif()
endfunction()

# Full debug information has line tables already. nvcc warns of both, and clang would keep the less.
function(_samebrot_add_line_tables target flags)
  set(debug "$<CONFIG:Debug>")
  set(nvcc_debug 0)
  if(flags MATCHES "Debug[^ ]*(-G|--device-debug)[ ;>]")
    set(nvcc_debug "${debug}")
  elseif(flags MATCHES "[ ;:](-G|--device-debug)[ ;>]")
    return()
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<AND:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<NOT:${nvcc_debug}>>:-lineinfo>"
    "$<$<AND:$<COMPILE_LANG_AND_ID:CUDA,Clang>,$<NOT:${debug}>>:SHELL:-Xarch_device -gline-directives-only>")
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

  get_target_property(folder ${target} SOURCE_DIR)
  get_directory_property(flags DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_FLAGS)
  get_directory_property(debug_flags DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_FLAGS_DEBUG)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  string(REPLACE " " ";" debug_flags "${debug_flags}")
  set(flags " ${flags} ${options} Debug:${debug_flags} ")
  _samebrot_use_shared_runtime(${target})
  _samebrot_embed_ptx(${target} "${flags}")
  _samebrot_add_line_tables(${target} "${flags}")
endfunction()

function(_samebrot_finish_project)
  _samebrot_define_kit()
  samebrot_project_targets(targets)
  foreach(target IN LISTS targets)
    _samebrot_make_portable(${target})
  endforeach()
endfunction()

function(_samebrot_notice_folder)
  get_directory_property(noticed samebrot_noticed)
  if(NOT noticed)
    set_directory_properties(PROPERTIES samebrot_noticed TRUE)
    cmake_language(DEFER CALL cmake_language DEFER CALL samebrot_override_folder)
  endif()
endfunction()

# CMake has no hook for a new folder, but reads this variable whenever it makes a target to compile.
variable_watch(CMAKE_CXX_VISIBILITY_PRESET _samebrot_notice_folder)
_samebrot_notice_folder()
# Deferred twice, as above, to come after the calls that the project defers.
cmake_language(DEFER CALL cmake_language DEFER CALL _samebrot_finish_project)
