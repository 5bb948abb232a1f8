# On Windows, has vcpkg install the libraries of vcpkg.json. The presets name this file in
# CMAKE_PROJECT_TOP_LEVEL_INCLUDES, because their toolchain file is already the compiler's.
set(samebrot_has_vcpkg OFF)
# MSYS2 has them all in pacman. The toolchain file says whether that is where MinGW-w64 is.
if(CMAKE_HOST_WIN32 AND DEFINED ENV{VCPKG_ROOT}
    AND NOT samebrot_mingw_prefix MATCHES "/(ucrt64|clang64)$")
  set(samebrot_has_vcpkg ON)
endif()
option(SAMEBROT_VCPKG "Take the libraries from the vcpkg in VCPKG_ROOT" ${samebrot_has_vcpkg})

if(SAMEBROT_VCPKG AND NOT VCPKG_TOOLCHAIN)
  if(samebrot_mingw_prefix)
    set(VCPKG_TARGET_TRIPLET x64-mingw-static CACHE STRING "vcpkg's target triplet")
    # Its own default needs Visual Studio.
    set(VCPKG_HOST_TRIPLET x64-mingw-static CACHE STRING "vcpkg's host triplet")
  elseif(CMAKE_HOST_WIN32)
    # Static libraries and the shared C runtime: the program needs no DLL of theirs.
    set(VCPKG_TARGET_TRIPLET x64-windows-static-md CACHE STRING "vcpkg's target triplet")
    # CMake would prefer any MinGW on PATH, which cannot link those libraries.
    if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND CMAKE_GENERATOR MATCHES Ninja)
      set(CMAKE_CXX_COMPILER cl)
    endif()
  endif()
  file(TO_CMAKE_PATH "$ENV{VCPKG_ROOT}" samebrot_vcpkg)
  include("${samebrot_vcpkg}/scripts/buildsystems/vcpkg.cmake")
endif()
