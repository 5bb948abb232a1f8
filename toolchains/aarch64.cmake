# Toolchain file: GCC builds C and C++ for AArch64 Linux, and QEMU runs the tests.
include_guard(DIRECTORY)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

include("${CMAKE_CURRENT_LIST_DIR}/preflight/Common.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Cross.cmake")
samebrot_search_only_target(aarch64-linux-gnu)

if(NOT CMAKE_CXX_COMPILER)
  samebrot_require_cross_compiler(samebrot_gcc aarch64-linux-gnu-g++ g++-aarch64-linux-gnu)
  set(CMAKE_CXX_COMPILER "${samebrot_gcc}" CACHE FILEPATH "C++ compiler")
endif()
samebrot_find_program(samebrot_c aarch64-linux-gnu-gcc)
if(samebrot_c)
  samebrot_default_compiler(C CC "${samebrot_c}")
endif()
# GCC notes an ABI change of 2020 at every std::pair of doubles.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)

samebrot_find_program(samebrot_qemu qemu-aarch64)
if(samebrot_qemu)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${samebrot_qemu}" -L /usr/aarch64-linux-gnu
    CACHE STRING "Runs the programs that are built")
endif()
