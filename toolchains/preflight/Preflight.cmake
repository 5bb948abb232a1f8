# What a CUDA toolchain file includes: checks that run before CMake probes the compiler, so that a
# mismatch is reported with its fix.
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "These toolchain files need CMake 3.25 or later, and this is "
    "${CMAKE_VERSION}. Install a newer one: pipx install cmake")
endif()
cmake_policy(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/Common.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Windows.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MinGW.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Toolkit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Driver.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HostCompiler.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Clang.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CCompiler.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Launcher.cmake")

# CMake reads a toolchain file again in every try_compile, which inherits the choices made here.
get_property(samebrot_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(CMAKE_HOST_WIN32 AND NOT samebrot_in_try_compile)
  samebrot_check_generator()
endif()
