# Holds nvcc's host compiler against the limits in the toolkit's own crt/host_config.h.
cmake_policy(VERSION 3.25)

# Sets <prefix>_oldest and <prefix>_newest to the versions of compiler <id> that <host_config>
# admits. A limit that the file does not state is left open.
function(samebrot_host_limits prefix id host_config)
  file(READ "${host_config}" text)
  set(oldest 0)
  set(newest 9999)
  if(id STREQUAL "GCC" AND text MATCHES "#if __GNUC__ > ([0-9]+)[\r\n]+#error")
    set(newest "${CMAKE_MATCH_1}")
  elseif(id STREQUAL "clang" AND text MATCHES
      "__clang_major__ >= ([0-9]+)[^\n]*[\r\n]+#error -- unsupported clang version")
    math(EXPR newest "${CMAKE_MATCH_1} - 1")
  elseif(id STREQUAL "MSVC" AND text MATCHES "#if _MSC_VER < ([0-9]+) \\|\\| _MSC_VER >= ([0-9]+)")
    set(oldest "${CMAKE_MATCH_1}")
    math(EXPR newest "${CMAKE_MATCH_2} - 1")
  endif()
  set(${prefix}_oldest "${oldest}" PARENT_SCOPE)
  set(${prefix}_newest "${newest}" PARENT_SCOPE)
endfunction()

# Sets <out> to whether the toolkit admits version <version> of compiler <id>.
function(samebrot_host_is_supported out id version)
  samebrot_host_limits(limit "${id}" "${samebrot_cuda_include}/crt/host_config.h")
  if(version LESS limit_oldest OR version GREATER limit_newest)
    set(${out} FALSE PARENT_SCOPE)
  else()
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

function(samebrot_check_host_compiler id version where)
  samebrot_host_is_supported(supported "${id}" "${version}")
  if(supported OR "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS} $ENV{NVCC_PREPEND_FLAGS} $ENV{NVCC_APPEND_FLAGS}"
      MATCHES "-allow-unsupported-compiler")
    return()
  endif()

  samebrot_host_limits(limit "${id}" "${samebrot_cuda_include}/crt/host_config.h")
  if(id STREQUAL "MSVC")
    math(EXPR toolset "${limit_newest} / 10 - 190")
    set(needed "MSVC ${limit_oldest} to ${limit_newest} (_MSC_VER)")
    set(fix "add an MSVC 14.${toolset}x toolset in the Visual Studio Installer, and select it:"
      "vcvarsall.bat x64 -vcvars_ver=14.${toolset}"
      "or, for a Visual Studio generator: cmake --fresh -T version=<that toolset's version> ...")
  else()
    set(needed "${id} ${limit_newest} or older")
    set(program "g++-${limit_newest}")
    set(package "${program}")
    if(id STREQUAL "clang")
      set(program "clang++-${limit_newest}")
      set(package "clang-${limit_newest}")
    endif()
    set(fix "sudo apt install ${package}   (or an older one)"
      "cmake --fresh -DCMAKE_CUDA_HOST_COMPILER=${program} ...")
  endif()
  samebrot_stop("nvcc ${samebrot_cuda_version} does not support this host compiler."
    FOUND "${id} ${version} (${where})"
    NEEDED "${needed}, says ${samebrot_cuda_include}/crt/host_config.h"
    FIX ${fix} "or install a CUDA toolkit that supports ${id} ${version}")
endfunction()

# Sets <out> to the _MSC_VER of the default compiler of Visual Studio <release>, or to nothing.
function(samebrot_default_msvc out release)
  set(installation "${CMAKE_GENERATOR_INSTANCE}")
  set(program_files "ProgramFiles(x86)")
  set(vswhere "$ENV{${program_files}}/Microsoft Visual Studio/Installer/vswhere.exe")
  if(NOT installation AND EXISTS "${vswhere}")
    execute_process(COMMAND "${vswhere}" -latest -products * -property installationPath
        -version "[${release}.0,${release}.999]"
      OUTPUT_VARIABLE installation OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(${out} "" PARENT_SCOPE)
  set(version_file "${installation}/VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt")
  if(EXISTS "${version_file}")
    file(READ "${version_file}" version)
    if(version MATCHES "14\\.([0-9][0-9])")
      set(${out} "19${CMAKE_MATCH_1}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Visual Studio's generators choose the compiler themselves, and ignore PATH.
function(samebrot_check_visual_studio)
  string(REGEX MATCH "[0-9]+" release "${CMAKE_GENERATOR}")
  if(CMAKE_GENERATOR_TOOLSET MATCHES "version=14\\.([0-9][0-9])")
    set(version "19${CMAKE_MATCH_1}")
  elseif(CMAKE_GENERATOR_TOOLSET MATCHES "^v14([0-9])")
    set(version "19${CMAKE_MATCH_1}0")
  else()
    samebrot_default_msvc(version "${release}")
  endif()
  if(version)
    samebrot_check_host_compiler(MSVC "${version}" "${CMAKE_GENERATOR}")
  endif()
endfunction()

# Sets <out> to the first supported compiler that is installed, the C++ compiler by preference.
function(samebrot_search_host_compiler out)
  samebrot_chosen_program(candidates CMAKE_CXX_COMPILER CXX)
  if(CMAKE_HOST_WIN32)
    samebrot_installed_versions(msvc cl)
    set(candidates ${msvc})
  else()
    samebrot_installed_versions(gccs g++)
    samebrot_installed_versions(clangs clang++)
    list(APPEND candidates ${gccs} ${clangs})
  endif()
  if(NOT candidates)
    samebrot_stop("nvcc has no host compiler."
      FOUND "none on PATH"
      NEEDED "GCC or clang on Linux, and MSVC's cl.exe on Windows"
      FIX "sudo apt install g++"
      WINDOWS_FIX "run CMake in the x64 Native Tools Command Prompt, which comes with"
                   "${samebrot_visual_studio_fix}"
                   "or use clang-cuda, which needs no Visual Studio")
  endif()

  list(GET candidates 0 pick)
  foreach(program IN LISTS candidates)
    samebrot_identify_compiler(host "${program}")
    samebrot_host_is_supported(supported "${host_id}" "${host_version}")
    if(supported)
      message(STATUS "Preflight: picked ${host_id} ${host_version} (${program}) as nvcc's host")
      set(pick "${program}")
      break()
    endif()
  endforeach()
  set(${out} "${pick}" PARENT_SCOPE)
endfunction()

function(samebrot_select_host_compiler)
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    samebrot_check_visual_studio()
    return()
  endif()
  samebrot_check_prompt()
  samebrot_chosen_program(program CMAKE_CUDA_HOST_COMPILER CUDAHOSTCXX)
  if(NOT program)
    samebrot_search_host_compiler(program)
  endif()
  samebrot_identify_compiler(host "${program}")
  samebrot_check_host_compiler("${host_id}" "${host_version}" "${program}")
  set(CMAKE_CUDA_HOST_COMPILER "${program}" CACHE FILEPATH "nvcc's host compiler" FORCE)
  samebrot_default_compiler(CXX CXX "${program}")
endfunction()
