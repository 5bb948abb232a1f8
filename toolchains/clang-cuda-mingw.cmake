# Toolchain file: clang builds C++ and CUDA for Windows with MinGW-w64, there or from Linux.
#
# Programs are static but for NVIDIA's runtime DLL (SAMEBROT_CUDART_DLL). On Linux, Wine runs the
# tests. The choices that clang-cuda.cmake describes hold here too.
include_guard(DIRECTORY)
set(samebrot_triple x86_64-w64-mingw32)
foreach(samebrot_language C CXX CUDA)
  set(CMAKE_${samebrot_language}_COMPILER_TARGET ${samebrot_triple})
endforeach()
if(CMAKE_HOST_WIN32)
  include("${CMAKE_CURRENT_LIST_DIR}/clang-cuda.cmake")
  return()
endif()

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
include("${CMAKE_CURRENT_LIST_DIR}/clang-cuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Cross.cmake")
samebrot_search_only_target(${samebrot_triple})
if(samebrot_in_try_compile)
  return()
endif()

samebrot_require_cross_compiler(samebrot_mingw ${samebrot_triple}-g++ g++-mingw-w64-x86-64-posix)
if(NOT samebrot_c)
  samebrot_require_cross_compiler(samebrot_c ${samebrot_triple}-gcc gcc-mingw-w64-x86-64-posix)
  samebrot_default_compiler(C CC "${samebrot_c}")
endif()
set(CMAKE_RC_COMPILER ${samebrot_triple}-windres CACHE FILEPATH "Resource compiler")
samebrot_set_mingw_flags(--target=${samebrot_triple})

samebrot_find_program(samebrot_wine wine)
if(samebrot_wine)
  # Wine finds the DLL on WINEPATH, and reads file names in the encoding of the locale.
  cmake_path(GET SAMEBROT_CUDART_DLL PARENT_PATH samebrot_dll_folder)
  set(CMAKE_CROSSCOMPILING_EMULATOR
    env LC_ALL=C.UTF-8 WINEDEBUG=-all "WINEPATH=${samebrot_dll_folder}" "${samebrot_wine}"
    CACHE STRING "Runs the programs that are built")
endif()
