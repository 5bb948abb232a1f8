# Finds the libraries of the program and the renderer, and names the packages of all that are missing at once.
include(CheckCXXSymbolExists)

option(SAMEBROT_STATIC_LIBRARIES "Link the libraries statically, so that the program can move" OFF)
set(samebrot_missing_debian "")
set(samebrot_missing_vcpkg "")

# samebrot_find_library(<package> <Debian package> <vcpkg port>
#                       [TARGET <name> HEADER <file> [HEADERS_ONLY <bool>]])
# A library that can do with its headers alone is taken that way if it has no CMake package, as
# when cross-compiling, or if HEADERS_ONLY is true.
function(samebrot_find_library package debian vcpkg)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "TARGET;HEADER;HEADERS_ONLY" "")
  # An enclosing project may have the target already, and not every package can be found twice.
  if(NOT arg_HEADERS_ONLY AND NOT TARGET "${arg_TARGET}")
    find_package(${package} QUIET)
    set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)
  endif()
  if(${package}_FOUND OR TARGET "${arg_TARGET}")
    return()
  endif()
  if(arg_HEADER)
    find_path(${package}_INCLUDE_DIR ${arg_HEADER})
  endif()
  if(arg_HEADER AND ${package}_INCLUDE_DIR)
    add_library(${arg_TARGET} INTERFACE IMPORTED)
    target_include_directories(${arg_TARGET} INTERFACE "${${package}_INCLUDE_DIR}")
  else()
    set(samebrot_missing_debian "${samebrot_missing_debian} ${debian}" PARENT_SCOPE)
    set(samebrot_missing_vcpkg "${samebrot_missing_vcpkg} ${vcpkg}" PARENT_SCOPE)
  endif()
endfunction()

# Sets <out> to MSYS2's names for vcpkg's <ports>, each of which follows a space.
function(samebrot_msys2_packages out ports)
  set(prefix mingw-w64-ucrt-x86_64)
  if(DEFINED ENV{MINGW_PACKAGE_PREFIX})
    set(prefix "$ENV{MINGW_PACKAGE_PREFIX}")
  elseif(CMAKE_CXX_COMPILER MATCHES "/clang64/")
    set(prefix mingw-w64-clang-x86_64)
  endif()
  string(REPLACE utfcpp utf8cpp ports "${ports}")
  string(REPLACE " " " ${prefix}-" ${out} "${ports}")
  return(PROPAGATE ${out})
endfunction()

# With no toolchain file to say where MinGW-w64 is, it is where the compiler is.
if(MINGW AND CMAKE_HOST_WIN32 AND NOT samebrot_mingw_prefix)
  cmake_path(SET samebrot_mingw_prefix NORMALIZE "${CMAKE_CXX_COMPILER}/../..")
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${samebrot_mingw_prefix}")
endif()

set(samebrot_library_suffixes ${CMAKE_FIND_LIBRARY_SUFFIXES})
if(SAMEBROT_STATIC_LIBRARIES AND NOT MSVC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

find_package(Threads REQUIRED)
samebrot_find_library(xxHash libxxhash-dev xxhash)
samebrot_find_library(lz4 liblz4-dev lz4)
samebrot_find_library(zstd libzstd-dev zstd)
samebrot_find_library(CLI11 libcli11-dev cli11 TARGET CLI11::CLI11 HEADER CLI/CLI.hpp)
samebrot_find_library(utf8cpp libutfcpp-dev utfcpp TARGET utf8::cpp HEADER utf8.h)
samebrot_find_library(xsimd libxsimd-dev xsimd TARGET xsimd HEADER xsimd/xsimd.hpp)
samebrot_find_library(nlohmann_json nlohmann-json3-dev nlohmann-json
  TARGET nlohmann_json::nlohmann_json HEADER nlohmann/json.hpp)

# The CMake packages of fmt and toml++ name shared libraries, on Linux and in MSYS2 alike. Linux
# builds those against libstdc++.
check_cxx_symbol_exists(_LIBCPP_VERSION cstddef SAMEBROT_USES_LIBCXX)
set(samebrot_avoid_shared FALSE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND (SAMEBROT_STATIC_LIBRARIES OR SAMEBROT_USES_LIBCXX))
  set(samebrot_avoid_shared TRUE)
elseif(MINGW AND SAMEBROT_STATIC_LIBRARIES AND NOT CMAKE_CROSSCOMPILING)
  set(samebrot_avoid_shared TRUE)
endif()
samebrot_find_library(fmt libfmt-dev fmt
  TARGET fmt::fmt HEADER fmt/format.h HEADERS_ONLY ${samebrot_avoid_shared})
if(TARGET fmt::fmt AND fmt_INCLUDE_DIR AND NOT fmt_FOUND)
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
endif()

if(SAMEBROT_RENDERER)
  samebrot_find_library(ZLIB zlib1g-dev zlib)
  samebrot_find_library(PNG libpng-dev libpng)
  samebrot_find_library(GMP libgmp-dev gmp)
  samebrot_find_library(tomlplusplus libtomlplusplus-dev tomlplusplus
    TARGET tomlplusplus::tomlplusplus HEADER toml++/toml.h HEADERS_ONLY ${samebrot_avoid_shared})
endif()

if(SAMEBROT_RENDERER AND SAMEBROT_TESTS)
  samebrot_find_library(doctest doctest-dev doctest TARGET doctest::doctest HEADER doctest/doctest.h)
  if(CMAKE_CROSSCOMPILING)
    find_package(MPFR QUIET)
  else()
    samebrot_find_library(MPFR libmpfr-dev mpfr)
  endif()
endif()

if(samebrot_missing_debian)
  if(CMAKE_CROSSCOMPILING)
    set(samebrot_fix "They must be built for the target: ci/setup <preset>")
  elseif(WIN32)
    set(samebrot_fix "vcpkg: set VCPKG_ROOT, and the presets install what vcpkg.json lists")
    if(MINGW)
      samebrot_msys2_packages(samebrot_packages "${samebrot_missing_vcpkg}")
      string(PREPEND samebrot_fix "MSYS2: pacman -S${samebrot_packages}\n   ")
    endif()
  else()
    set(samebrot_fix "Debian or Ubuntu: sudo apt install${samebrot_missing_debian}")
  endif()
  message(FATAL_ERROR " This build needs libraries that are missing:${samebrot_missing_vcpkg}\n"
    "   ${samebrot_fix}\n"
    "   The kit alone needs none of them: -DSAMEBROT_RENDERER=OFF -DSAMEBROT_TOOLS=OFF\n")
endif()

set(CMAKE_FIND_LIBRARY_SUFFIXES ${samebrot_library_suffixes})
if(SAMEBROT_RENDERER AND SAMEBROT_CUDA)
  include(SamebrotCudart)
  include(SamebrotSharedCudart)
endif()
