# Finds the renderer's libraries, and names the packages of all that are missing at once.
include(CheckCXXSymbolExists)

option(SAMEBROT_STATIC_LIBRARIES "Link the libraries statically, so that the program can move" OFF)
set(samebrot_missing_debian "")
set(samebrot_missing_vcpkg "")

macro(samebrot_note_missing debian vcpkg)
  string(APPEND samebrot_missing_debian " ${debian}")
  string(APPEND samebrot_missing_vcpkg " ${vcpkg}")
endmacro()

macro(samebrot_find_library package debian vcpkg)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    samebrot_note_missing(${debian} ${vcpkg})
  endif()
endmacro()

# Defines <package>::<package> from the headers alone.
macro(samebrot_find_headers package header definition debian vcpkg)
  find_path(${package}_INCLUDE_DIR ${header})
  if(NOT ${package}_INCLUDE_DIR)
    samebrot_note_missing(${debian} ${vcpkg})
  elseif(NOT TARGET ${package}::${package})
    add_library(${package}::${package} INTERFACE IMPORTED)
    target_include_directories(${package}::${package} INTERFACE "${${package}_INCLUDE_DIR}")
    target_compile_definitions(${package}::${package} INTERFACE ${definition})
  endif()
endmacro()

if(SAMEBROT_STATIC_LIBRARIES AND NOT MSVC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

find_package(Threads REQUIRED)
samebrot_find_library(ZLIB zlib1g-dev zlib)
samebrot_find_library(PNG libpng-dev libpng)
samebrot_find_library(GMP libgmp-dev gmp)
samebrot_find_library(xxHash libxxhash-dev xxhash)
samebrot_find_library(CLI11 libcli11-dev cli11)
samebrot_find_library(nlohmann_json nlohmann-json3-dev nlohmann-json)
samebrot_find_library(xsimd libxsimd-dev xsimd)

# Linux distributions build these two only as shared libraries, and against libstdc++.
check_cxx_symbol_exists(_LIBCPP_VERSION cstddef SAMEBROT_USES_LIBCXX)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND (SAMEBROT_STATIC_LIBRARIES OR SAMEBROT_USES_LIBCXX))
  samebrot_find_headers(fmt fmt/format.h FMT_HEADER_ONLY=1 libfmt-dev fmt)
  samebrot_find_headers(tomlplusplus toml++/toml.h TOML_HEADER_ONLY=1
    libtomlplusplus-dev tomlplusplus)
else()
  samebrot_find_library(fmt libfmt-dev fmt)
  samebrot_find_library(tomlplusplus libtomlplusplus-dev tomlplusplus)
endif()

if(SAMEBROT_TESTS)
  samebrot_find_library(doctest doctest-dev doctest)
  if(CMAKE_CROSSCOMPILING)
    find_package(MPFR QUIET)
  else()
    samebrot_find_library(MPFR libmpfr-dev mpfr)
  endif()
endif()

if(samebrot_missing_debian)
  if(CMAKE_CROSSCOMPILING)
    set(samebrot_cure "They must be built for the target: ci/setup <preset>")
  else()
    set(samebrot_cure "Debian or Ubuntu: sudo apt install${samebrot_missing_debian}")
  endif()
  message(FATAL_ERROR " The renderer needs libraries that are missing:${samebrot_missing_vcpkg}\n"
    "   ${samebrot_cure}\n"
    "   vcpkg: set VCPKG_ROOT on Windows, and the presets install what vcpkg.json lists\n"
    "   The kit alone needs none of them: -DSAMEBROT_RENDERER=OFF\n")
endif()

if(SAMEBROT_STATIC_LIBRARIES AND NOT MSVC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .so .dll.a .a)
endif()
if(SAMEBROT_CUDA)
  include(SamebrotCudart)
endif()
