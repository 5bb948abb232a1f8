# Helpers that the preflight checks share.
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../kit/SamebrotEverywhere.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../kit/SamebrotGlob.cmake")

# Where ci/setup keeps toolkits and cross-built libraries.
if(NOT "$ENV{SAMEBROT_CACHE}" STREQUAL "")
  file(TO_CMAKE_PATH "$ENV{SAMEBROT_CACHE}" samebrot_cache)
elseif(CMAKE_HOST_WIN32 AND DEFINED ENV{LOCALAPPDATA})
  file(TO_CMAKE_PATH "$ENV{LOCALAPPDATA}/samebrot" samebrot_cache)
elseif(DEFINED ENV{HOME})
  file(TO_CMAKE_PATH "$ENV{HOME}/.cache/samebrot" samebrot_cache)
else()
  set(samebrot_cache "${CMAKE_BINARY_DIR}/CMakeFiles/samebrot")
endif()

# samebrot_stop(<problem> FOUND <text>... NEEDED <text>... FIX <line>... [WINDOWS_FIX <line>...])
function(samebrot_stop problem)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOUND;NEEDED;FIX;WINDOWS_FIX")
  if(CMAKE_HOST_WIN32 AND arg_WINDOWS_FIX)
    set(arg_FIX "${arg_WINDOWS_FIX}")
  endif()
  list(JOIN arg_FOUND "" found)
  list(JOIN arg_NEEDED "" needed)
  list(JOIN arg_FIX "\n           " fix)
  # Otherwise CMake goes on to blame a missing build tool.
  if(CMAKE_GENERATOR MATCHES "Ninja")
    find_program(CMAKE_MAKE_PROGRAM NAMES ninja ninja-build)
  elseif(CMAKE_GENERATOR STREQUAL "Unix Makefiles")
    find_program(CMAKE_MAKE_PROGRAM NAMES gmake make)
  endif()
  # CMake leaves indented lines unwrapped, so the commands can be pasted.
  message(FATAL_ERROR " ${problem}\n   Found:  ${found}\n   Needed: ${needed}\n   Fix:    ${fix}\n")
endfunction()

function(samebrot_require_cmake version purpose)
  if(CMAKE_VERSION VERSION_LESS version)
    samebrot_stop("This CMake is too old for ${purpose}."
      FOUND "CMake ${CMAKE_VERSION} (${CMAKE_COMMAND})"
      NEEDED "CMake ${version} or later"
      FIX "pipx install cmake"
           "or, in samebrot's source: ci/setup cmake && PATH=$(ci/setup --path cmake)"
      WINDOWS_FIX "winget install Kitware.CMake")
  endif()
endfunction()

# Sets <out> to the program called <name> (a path, or a name on PATH), or to a false value.
function(samebrot_find_program out name)
  find_program(samebrot_program NAMES "${name}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH ${ARGN})
  set(${out} "${samebrot_program}" PARENT_SCOPE)
endfunction()

# Sets <out> to the program that the user chose in <variable> or the environment's <environment>,
# or to nothing.
function(samebrot_chosen_program out variable environment)
  set(${out} "" PARENT_SCOPE)
  if(${variable})
    list(GET ${variable} 0 name)
  elseif(NOT "$ENV{${environment}}" STREQUAL "")
    get_filename_component(name "$ENV{${environment}}" PROGRAM PROGRAM_ARGS ignored)
    if(NOT name)
      set(name "$ENV{${environment}}")
    endif()
    set(variable "${environment}")
  else()
    return()
  endif()
  samebrot_find_program(program "${name}")
  if(NOT program)
    samebrot_stop("The chosen compiler is not installed."
      FOUND "${variable}=${name}"
      NEEDED "a full path, or the name of a program on PATH"
      FIX "install it, or leave ${variable} unset and run cmake --fresh")
  endif()
  set(${out} "${program}" PARENT_SCOPE)
endfunction()

# Sets <out> to the installed programs called <name> or <name>-<version>: the plain one first,
# then the newest. Further arguments are folders to look in after PATH.
function(samebrot_installed_versions out name)
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
  set(suffix "")
  if(CMAKE_HOST_WIN32)
    set(suffix ".exe")
  endif()
  set(plain "")
  set(numbered "")
  foreach(folder IN LISTS folders ARGN)
    if(EXISTS "${folder}/${name}${suffix}")
      list(APPEND plain "${folder}/${name}${suffix}")
    endif()
    samebrot_glob(names "${folder}" "${name}-[0-9]*" RELATIVE "${folder}")
    list(FILTER names INCLUDE REGEX "-[0-9][0-9]?$")
    list(APPEND numbered ${names})
  endforeach()
  list(REMOVE_DUPLICATES numbered)
  list(SORT numbered COMPARE NATURAL ORDER DESCENDING)
  foreach(numbered_name IN LISTS numbered)
    samebrot_find_program(program "${numbered_name}" PATHS ${ARGN})
    if(program)
      list(APPEND plain "${program}")
    endif()
  endforeach()
  set(${out} "${plain}" PARENT_SCOPE)
endfunction()

# Sets <prefix>_id (GCC, clang, MSVC or unknown) and <prefix>_version: the major version, or
# _MSC_VER for MSVC.
function(samebrot_identify_compiler prefix program)
  set(id unknown)
  set(version 0)
  cmake_path(GET program STEM stem)
  string(TOLOWER "${stem}" stem)
  if(stem STREQUAL "cl")
    # The banner is translated, but its number is not.
    execute_process(COMMAND "${program}" OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
    if(banner MATCHES "([0-9][0-9])\\.([0-9][0-9])\\.[0-9][0-9][0-9][0-9][0-9]")
      set(id MSVC)
      set(version "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    endif()
  else()
    execute_process(COMMAND "${program}" -dM -E -x c++ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/empty.cpp"
      OUTPUT_VARIABLE macros ERROR_QUIET)
    if(macros MATCHES "#define __clang_major__ ([0-9]+)")
      set(id clang)
      set(version "${CMAKE_MATCH_1}")
    elseif(macros MATCHES "#define __GNUC__ ([0-9]+)")
      set(id GCC)
      set(version "${CMAKE_MATCH_1}")
    endif()
  endif()
  set(${prefix}_id "${id}" PARENT_SCOPE)
  set(${prefix}_version "${version}" PARENT_SCOPE)
endfunction()

# Makes <program> the compiler of <language>, unless the user chose one.
function(samebrot_default_compiler language environment program)
  if(NOT CMAKE_${language}_COMPILER AND "$ENV{${environment}}" STREQUAL "")
    set(CMAKE_${language}_COMPILER "${program}" CACHE FILEPATH "${language} compiler")
  endif()
endfunction()

# Puts flags that the build cannot do without in front of CMAKE_<tool>_FLAGS. The _INIT variable
# alone would lose them as soon as the user passes flags of their own.
function(samebrot_require_flags tool)
  set(variable CMAKE_${tool}_FLAGS_INIT)
  if(DEFINED CMAKE_${tool}_FLAGS)
    set(variable CMAKE_${tool}_FLAGS)
  endif()
  set(flags "${${variable}}")
  set_property(GLOBAL APPEND PROPERTY SAMEBROT_REQUIRED_${tool}_FLAGS ${ARGN})
  foreach(flag IN LISTS ARGN)
    string(FIND "${flags}" "${flag}" position)
    if(position EQUAL -1)
      string(PREPEND flags "${flag} ")
    endif()
  endforeach()
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

# Requires the CUDA flag <option><path>. Older CMakes pass quotes on literally when they identify
# the compiler, so the path has them only if it must.
macro(samebrot_require_path_flag option path)
  if("${path}" MATCHES "[][ ()&']")
    samebrot_require_flags(CUDA "${option}\"${path}\"")
  else()
    samebrot_require_flags(CUDA "${option}${path}")
  endif()
endmacro()

# Puts a folder of ../shims first on the include path.
set(samebrot_shims "${CMAKE_CURRENT_LIST_DIR}/../shims")
cmake_path(NORMAL_PATH samebrot_shims)
macro(samebrot_require_shim name)
  samebrot_require_path_flag(-I "${samebrot_shims}/${name}")
  # Older CMakes may identify the compiler without those flags, but keep the environment. Not those
  # that Windows needs, where clang would misread a CPATH with letters beyond ASCII.
  if(NOT CMAKE_HOST_WIN32)
    string(REGEX REPLACE ":$" "" samebrot_cpath "${samebrot_shims}/${name}:$ENV{CPATH}")
    set(ENV{CPATH} "${samebrot_cpath}")
  endif()
endmacro()
