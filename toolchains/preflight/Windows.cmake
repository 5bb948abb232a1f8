# What differs when CMake itself runs on Windows.
cmake_policy(VERSION 3.25)

set(samebrot_visual_studio_fix "winget install Microsoft.VisualStudio.2022.BuildTools --override \
\"--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended\"")
set(samebrot_msys2_fix "for MinGW-w64: winget install MSYS2.MSYS2"
  "then, in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-clang mingw-w64-ucrt-x86_64-lld"
  "and put C:\\msys64\\ucrt64\\bin on PATH")

# Without Visual Studio, CMake's default generator is still one of Visual Studio's tools.
function(samebrot_check_generator)
  if(CMAKE_MAKE_PROGRAM OR NOT CMAKE_GENERATOR MATCHES "^(NMake|Ninja)")
    return()
  endif()
  string(TOLOWER "${CMAKE_MATCH_1}" name)
  samebrot_find_program(program ${name})
  if(NOT program)
    samebrot_stop("CMake has no build tool."
      FOUND "the generator ${CMAKE_GENERATOR}, but no ${name}.exe on PATH"
      NEEDED "Ninja"
      FIX "winget install Ninja-build.Ninja   (if it is not installed)" "cmake --fresh -G Ninja ...")
  endif()
endfunction()

# The plain Developer Command Prompt builds for x86.
function(samebrot_check_prompt)
  if("$ENV{VSCMD_ARG_TGT_ARCH}" STREQUAL "x86")
    samebrot_stop("CUDA programs are 64-bit, and this developer prompt is not."
      FOUND "VSCMD_ARG_TGT_ARCH=x86"
      NEEDED "x64"
      FIX "run cmake --fresh in the x64 Native Tools Command Prompt")
  endif()
endfunction()

# Sets <out> to MinGW or MSVC: whose libraries clang uses with these flags. It is false if clang
# finds none.
function(samebrot_windows_library out)
  execute_process(
    COMMAND "${samebrot_clang}" ${ARGN} -dM -E "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.cpp"
    OUTPUT_VARIABLE macros ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    set(${out} "" PARENT_SCOPE)
  elseif(macros MATCHES "#define __MINGW32__")
    set(${out} MinGW PARENT_SCOPE)
  else()
    set(${out} MSVC PARENT_SCOPE)
  endif()
endfunction()

# Sets <out> to the target that the user chose for clang, or that their C++ compiler implies.
function(samebrot_chosen_target out)
  samebrot_chosen_program(cxx CMAKE_CXX_COMPILER CXX)
  set(${out} "" PARENT_SCOPE)
  if(CMAKE_CUDA_COMPILER_TARGET)
    set(${out} "${CMAKE_CUDA_COMPILER_TARGET}" PARENT_SCOPE)
  elseif(CMAKE_CXX_COMPILER_TARGET)
    set(${out} "${CMAKE_CXX_COMPILER_TARGET}" PARENT_SCOPE)
  elseif("${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}" MATCHES "-target[= ]([^ ]+)")
    set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  elseif(cxx MATCHES "(^|[-/])g\\+\\+[^/]*$")
    set(${out} x86_64-w64-mingw32 PARENT_SCOPE)
  endif()
endfunction()

# Sets samebrot_library to MinGW or MSVC, and samebrot_target_flags to what clang needs for that.
# LLVM's own clang targets MSVC, but serves as well for a MinGW-w64 on PATH.
function(samebrot_select_windows_target)
  samebrot_chosen_target(target)
  set(flags "")
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  if(NOT target)
    samebrot_windows_library(library ${flags})
    if(NOT library)
      set(target x86_64-w64-mingw32)
      set(is_picked TRUE)
    endif()
  endif()
  if(target)
    list(APPEND flags --target=${target})
    samebrot_windows_library(library ${flags})
  endif()

  if(NOT library)
    execute_process(COMMAND "${samebrot_clang}" -dumpmachine
      OUTPUT_VARIABLE default OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(is_picked)
      set(target "${default}")
    endif()
    set(needed "MinGW-w64")
    set(fix ${samebrot_msys2_fix})
    if(target MATCHES "msvc")
      set(needed "Visual Studio's C++ tools, or else MinGW-w64")
      set(fix "for Visual Studio: ${samebrot_visual_studio_fix}" ${samebrot_msys2_fix})
    endif()
    samebrot_stop("clang has no C++ library of its own, and finds none."
      FOUND "${samebrot_clang}, which cannot include <cstdlib> for ${target}"
      NEEDED "${needed}" FIX ${fix})
  elseif(library STREQUAL "MSVC")
    samebrot_check_prompt()
  elseif(is_picked)
    message(STATUS "Preflight: picked the MinGW-w64 on PATH, since clang finds no Visual Studio")
  endif()

  if(target)
    foreach(language C CXX CUDA)
      set(CMAKE_${language}_COMPILER_TARGET ${target} CACHE STRING "What clang compiles for")
    endforeach()
  endif()
  set(samebrot_library ${library} PARENT_SCOPE)
  set(samebrot_target_flags ${flags} PARENT_SCOPE)
endfunction()
