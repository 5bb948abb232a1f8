# samebrot::portable: the kit's headers, and the flags that make every compiler round alike.
# The source tree and the installed package both call samebrot_define_portable(), so the flags
# suit the compilers of the project that uses them, not those that built the package.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFastMath.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotShims.cmake")

# The flags in nvcc's spelling, which `samebrot flags` prints too.
function(samebrot_nvcc_flags result)
  # Otherwise nvcc takes constexpr functions such as std::min for host code, and drops their callers.
  set(flags --fmad=false --expt-relaxed-constexpr)
  if(WIN32)
    list(APPEND flags -Xcompiler=/fp:precise)
  else()
    list(APPEND flags -Xcompiler=-ffp-contract=off -Xcompiler=-fno-tree-vectorize)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_samebrot_add_strict_flags target)
  set(header samebrot/compat/strict.hpp)
  set(clang "$<COMPILE_LANG_AND_ID:C,Clang,AppleClang>,$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>")
  set(clang "$<OR:${clang}>")
  set(gcc "$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>")
  set(nvcc "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>")
  set(clang_cuda "$<COMPILE_LANG_AND_ID:CUDA,Clang>")

  if(MSVC)
    set(options
      "$<$<COMPILE_LANGUAGE:C,CXX>:/fp:precise;/FI${header}>"
      "$<${clang}:/clang:-ffp-contract=off>")
  else()
    # GCC's vectoriser fuses a complex product into one instruction, whatever -ffp-contract says.
    set(options
      "$<${gcc}:-ffp-contract=off;-fno-tree-vectorize>"
      "$<${clang}:-ffp-contract=off>"
      "$<$<OR:${gcc},${clang}>:SHELL:-include ${header}>")
  endif()

  samebrot_nvcc_flags(nvcc_flags)
  list(APPEND options
    "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include ${header}>" "$<${nvcc}:${nvcc_flags}>")

  set(version "$<CUDA_COMPILER_VERSION>")
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/clang_device_flags.inc" rows REGEX "^{")
  foreach(row IN LISTS rows)
    string(REGEX MATCH ", ([0-9]+), ([0-9]+), \"(.*)\"}" ignored "${row}")
    math(EXPR next "${CMAKE_MATCH_2} + 1")
    set(is_needed "$<VERSION_GREATER_EQUAL:${version},${CMAKE_MATCH_1}>,$<VERSION_LESS:${version},${next}>")
    list(APPEND options "$<$<AND:${clang_cuda},${is_needed}>:SHELL:${CMAKE_MATCH_3}>")
  endforeach()
  list(APPEND options "$<${clang_cuda}:-ffp-contract=off>")
  target_compile_options(${target} INTERFACE "${options}")
endfunction()

# Tells strict.hpp whether the target being compiled has a fast-math flag.
function(_samebrot_refuse_fast_math target)
  samebrot_fast_math_pattern(pattern)
  set(flags "$<TARGET_PROPERTY:COMPILE_OPTIONS>$<SEMICOLON>")
  string(APPEND flags "$<GENEX_EVAL:$<TARGET_PROPERTY:SAMEBROT_FAST_MATH_FLAGS>>")
  target_compile_definitions(${target} INTERFACE
    "SAMEBROT_HAS_FAST_MATH_FLAG=$<BOOL:$<FILTER:$<JOIN:${flags}, >,INCLUDE,${pattern}>>")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL _samebrot_note_fast_math "${CMAKE_SOURCE_DIR}")
endfunction()

# A generator expression sees neither CMAKE_<LANG>_FLAGS nor a source file's or the linker's flags.
# Where those hold fast-math, this copies them into a property that only samebrot::portable reads.
function(_samebrot_note_fast_math directory)
  samebrot_fast_math_pattern(pattern)
  get_directory_property(configs DIRECTORY "${directory}" DEFINITION CMAKE_CONFIGURATION_TYPES)
  get_directory_property(build_type DIRECTORY "${directory}" DEFINITION CMAKE_BUILD_TYPE)
  set(shared "")
  foreach(tool IN ITEMS C CXX CUDA EXE_LINKER SHARED_LINKER)
    set(applies "$<COMPILE_LANGUAGE:${tool}>")
    if(tool MATCHES "LINKER") # Linking with -ffast-math flushes subnormals in the whole process.
      set(applies 1)
    endif()
    foreach(config IN ITEMS "" ${configs} ${build_type})
      samebrot_flags_variable(variable ${tool} "${config}")
      get_directory_property(flags DIRECTORY "${directory}" DEFINITION ${variable})
      if(flags MATCHES "${pattern}")
        if(config)
          list(APPEND shared "$<$<AND:${applies},$<CONFIG:${config}>>:${CMAKE_MATCH_0}>")
        else()
          list(APPEND shared "$<${applies}:${CMAKE_MATCH_0}>")
        endif()
      endif()
    endforeach()
  endforeach()

  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(compile_flags TARGET ${target} PROPERTY COMPILE_FLAGS)
    get_property(link_flags TARGET ${target} PROPERTY LINK_FLAGS)
    get_property(link_options TARGET ${target} PROPERTY LINK_OPTIONS)
    string(GENEX_STRIP "${link_options}" link_options)
    set(flags ${shared} ${compile_flags} ${link_flags} ${link_options})
    samebrot_source_files(sources ${target})
    foreach(source IN LISTS sources)
      foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_FLAGS)
        get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
        list(APPEND flags ${value})
      endforeach()
    endforeach()
    list(JOIN flags " " line)
    if(line MATCHES "${pattern}")
      set_property(TARGET ${target} PROPERTY SAMEBROT_FAST_MATH_FLAGS "${flags}")
    endif()
  endforeach()

  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _samebrot_note_fast_math("${child}")
  endforeach()
endfunction()

# Puts SamebrotHostCalls.cmake in front of nvcc. A target cannot pass a launcher on to those that
# link it, so all get this one, which looks no further at a command without the kit.
function(_samebrot_check_host_calls)
  samebrot_project_targets(targets)
  foreach(target IN LISTS targets)
    get_target_property(folder ${target} SOURCE_DIR)
    get_directory_property(id DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_COMPILER_ID)
    get_directory_property(nvcc DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_COMPILER)
    get_directory_property(wanted DIRECTORY "${folder}" DEFINITION SAMEBROT_CHECK_HOST_CALLS)
    get_property(launcher TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER)
    if(id STREQUAL "NVIDIA" AND (wanted OR wanted STREQUAL ""))
      set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER "${CMAKE_COMMAND}" "-Dnvcc=${nvcc}"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SamebrotHostCalls.cmake" -- ${launcher})
    endif()
  endforeach()
endfunction()

# Sets <result> to the targets of every folder.
function(samebrot_project_targets result)
  set(all "")
  set(folders "${CMAKE_BINARY_DIR}")
  while(folders)
    list(POP_FRONT folders folder)
    get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    list(APPEND folders ${children})
    list(APPEND all ${targets})
  endwhile()
  list(REMOVE_DUPLICATES all)
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# An imported target, so that a library which links it can be exported without it.
function(samebrot_define_portable include_directory)
  if(TARGET samebrot::portable)
    return()
  endif()
  add_library(samebrot::portable INTERFACE IMPORTED GLOBAL)
  set_target_properties(samebrot::portable PROPERTIES SYSTEM OFF)
  target_include_directories(samebrot::portable INTERFACE "${include_directory}")
  # A folder that has not enabled a language knows none of its features.
  target_compile_features(samebrot::portable INTERFACE
    "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>" "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")
  _samebrot_add_strict_flags(samebrot::portable)
  _samebrot_refuse_fast_math(samebrot::portable)
  samebrot_add_shims(samebrot::portable)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _samebrot_check_host_calls)
endfunction()
