# Toolchain file: from Linux, clang builds C++ and CUDA for Windows, with MinGW-w64 and libstdc++.
#
# Programs are static but for NVIDIA's runtime DLL (SAMEBROT_CUDART_DLL), and Wine runs the tests.
# The choices that clang-cuda.cmake describes hold here too.
include_guard(DIRECTORY)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(samebrot_triple x86_64-w64-mingw32)
foreach(samebrot_language C CXX CUDA)
  set(CMAKE_${samebrot_language}_COMPILER_TARGET ${samebrot_triple})
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/clang-cuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Cross.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/preflight/WindowsRuntime.cmake")
samebrot_search_only_target(${samebrot_triple})
if(samebrot_in_try_compile)
  return()
endif()

samebrot_require_cross_compiler(samebrot_mingw ${samebrot_triple}-g++ g++-mingw-w64-x86-64-posix)
# Left to itself, CMake would compile C with this machine's own cc. The clang++ driver would take it
# for C++.
cmake_path(GET samebrot_clang FILENAME samebrot_c_name)
string(REPLACE "++" "" samebrot_c_name "${samebrot_c_name}")
cmake_path(REPLACE_FILENAME samebrot_clang "${samebrot_c_name}" OUTPUT_VARIABLE samebrot_c)
if(NOT EXISTS "${samebrot_c}")
  samebrot_require_cross_compiler(samebrot_c ${samebrot_triple}-gcc gcc-mingw-w64-x86-64-posix)
endif()
samebrot_default_compiler(C CC "${samebrot_c}")
set(CMAKE_RC_COMPILER ${samebrot_triple}-windres CACHE FILEPATH "Resource compiler")
samebrot_require_shim(mingw)
# GCC built libstdc++ with emulated thread-local storage, and std::call_once reaches into it.
samebrot_require_flags(CXX -femulated-tls)
if(samebrot_c MATCHES "clang[^/]*$" AND "$ENV{CC}" STREQUAL "")
  samebrot_require_flags(C -femulated-tls)
endif()
samebrot_require_flags(CUDA "-Xarch_host -femulated-tls")

samebrot_find_windows_runtime()
set(samebrot_runtime "${CMAKE_BINARY_DIR}/CMakeFiles/cuda-runtime")
samebrot_write_runtime_libraries("${samebrot_runtime}")
set(samebrot_link_flags -static -pthread "-L\"${samebrot_runtime}\"")
# GNU ld works too, but warns of every type that both clang and libstdc++.a describe.
execute_process(COMMAND "${samebrot_clang}" -print-prog-name=ld.lld
  OUTPUT_VARIABLE samebrot_lld OUTPUT_STRIP_TRAILING_WHITESPACE)
if(IS_ABSOLUTE "${samebrot_lld}")
  list(APPEND samebrot_link_flags -fuse-ld=lld)
endif()
foreach(samebrot_kind EXE SHARED MODULE)
  samebrot_require_flags(${samebrot_kind}_LINKER ${samebrot_link_flags})
endforeach()
set(SAMEBROT_STATIC_LIBRARIES ON CACHE BOOL "Link the libraries statically")

samebrot_find_program(samebrot_wine wine)
if(samebrot_wine)
  # Wine finds the DLL on WINEPATH, and reads file names in the encoding of the locale.
  cmake_path(GET SAMEBROT_CUDART_DLL PARENT_PATH samebrot_dll_folder)
  set(CMAKE_CROSSCOMPILING_EMULATOR
    env LC_ALL=C.UTF-8 WINEDEBUG=-all "WINEPATH=${samebrot_dll_folder}" "${samebrot_wine}"
    CACHE STRING "Runs the programs that are built")
endif()
