# What the emulator and crosscheck need of a build: the shared CUDA runtime, PTX and line tables.
# None of it changes the arithmetic.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotSharedRuntime.cmake")

# The emulator is an H100. Sets <out> to the one of <numbers> that suits that card best, or to 90.
function(_samebrot_best_for_h100 out numbers)
  list(FILTER numbers INCLUDE REGEX "^([1-8][0-9]|90a?)$")
  list(SORT numbers)
  list(PREPEND numbers 90)
  list(POP_BACK numbers best)
  set(${out} ${best} PARENT_SCOPE)
endfunction()

# Adds to a list of architectures the PTX of what an H100 would run, unless it is there.
function(_samebrot_list_ptx_for_h100 target architectures)
  list(TRANSFORM architectures REPLACE "^(90a?)-real$" "\\1")
  if(NOT ";${architectures};" MATCHES ";([1-8][0-9]|90a?)(-virtual)?;")
    string(REPLACE "-real" "" numbers "${architectures}")
    _samebrot_best_for_h100(best "${numbers}")
    list(REMOVE_ITEM architectures ${best}-real)
    list(APPEND architectures ${best})
  endif()
  set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${architectures}")
endfunction()

# <flags> are the target's own. They name architectures beside CMake's, or in their place.
function(_samebrot_embed_ptx target flags)
  get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  get_target_property(folder ${target} SOURCE_DIR)
  get_directory_property(compiler DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_COMPILER_ID)
  # nvcc has a list of its own for "all", which may be newer than CMake's.
  if(architectures STREQUAL "native" OR (architectures MATCHES "^all" AND compiler STREQUAL "Clang"))
    string(MAKE_C_IDENTIFIER "${architectures}" name)
    string(TOUPPER "${name}" name)
    get_directory_property(architectures DIRECTORY "${folder}"
      DEFINITION CMAKE_CUDA_ARCHITECTURES_${name})
  endif()
  if(architectures AND architectures MATCHES "^[0-9]")
    # The card would run the machine code that such a flag asks for, whatever the list has.
    string(REGEX MATCHALL "compute_[0-9]+a?,code=[^ ;]*sm_90" for_card "${flags}")
    list(TRANSFORM for_card REPLACE "^compute_([0-9]+a?),.*" "\\1-virtual")
    list(APPEND architectures ${for_card})
    list(REMOVE_DUPLICATES architectures)
    _samebrot_list_ptx_for_h100(${target} "${architectures}")
  elseif(architectures MATCHES "^all" OR flags MATCHES "arch[a-z]*[= ;](compute_|sm_|all|native)")
    string(REGEX MATCHALL "arch[a-z]*[= ;](compute|sm)_[0-9]+a?" named "${flags}")
    string(REGEX MATCHALL "[0-9]+a?" numbers "${named}")
    _samebrot_best_for_h100(best "${numbers}")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-gencode=arch=compute_${best},code=compute_${best}>"
      "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:--cuda-gpu-arch=sm_${best};--cuda-include-ptx=sm_${best}>")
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

function(samebrot_make_traceable target)
  get_target_property(type ${target} TYPE)
  get_property(is_done TARGET ${target} PROPERTY SAMEBROT_TRACEABLE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    samebrot_replace_static_runtime(${target})
  endif()
  if(is_done OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    return()
  endif()
  set_property(TARGET ${target} PROPERTY SAMEBROT_TRACEABLE TRUE)
  get_target_property(folder ${target} SOURCE_DIR)
  get_directory_property(flags DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_FLAGS)
  get_directory_property(debug_flags DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_FLAGS_DEBUG)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  string(REPLACE " " ";" debug_flags "${debug_flags}")
  set(flags " ${flags} ${options} Debug:${debug_flags} ")
  samebrot_use_shared_runtime(${target})
  _samebrot_embed_ptx(${target} "${flags}")
  _samebrot_add_line_tables(${target} "${flags}")
endfunction()
