# On Windows, has vcpkg install the libraries of vcpkg.json. The presets name this file in
# CMAKE_PROJECT_TOP_LEVEL_INCLUDES, because their toolchain file is already the compiler's.
set(samebrot_has_vcpkg OFF)
if(CMAKE_HOST_WIN32 AND DEFINED ENV{VCPKG_ROOT})
  set(samebrot_has_vcpkg ON)
endif()
option(SAMEBROT_VCPKG "Take the libraries from the vcpkg in VCPKG_ROOT" ${samebrot_has_vcpkg})

if(SAMEBROT_VCPKG AND NOT VCPKG_TOOLCHAIN)
  if(CMAKE_HOST_WIN32)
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
