# The emulator only interprets unless LLVM's static libraries are found.
cmake_dependent_option(SAMEBROT_LLVM "Compile busy kernels to the host's code, if LLVM is found" ON
  "LINUX;CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64" OFF)
if(SAMEBROT_LLVM)
  find_package(LLVMStatic 19 QUIET)
endif()
if(NOT SAMEBROT_LLVM OR NOT LLVMStatic_FOUND)
  message(STATUS "The emulator will interpret every kernel. To compile them, it needs LLVM 19 or later on x86-64 Linux")
  samebrot_add_layer(compiler USES machine)
  return()
endif()

samebrot_add_layer(compiler EMULATOR TOGETHER
  SOURCES arithmetic.cpp compiler.cpp floats.cpp ir.cpp plan.cpp registers.cpp strides.cpp
    transfers.cpp writer.cpp
  USES machine
  LIBRARIES ${CMAKE_DL_LIBS})
# The device's library has a C++ library of its own, so it cannot share fmt's.
target_include_directories(samebrot_compiler SYSTEM PRIVATE
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(samebrot_compiler PRIVATE FMT_HEADER_ONLY=1
  INTERFACE SAMEBROT_BACK_END="llvm-back-end.so")

samebrot_add_stand_in(samebrot_back_end llvm-back-end.so MODULE back_end.cpp)
target_link_libraries(samebrot_back_end PRIVATE LLVMStatic::jit)
# The parser's successor is not in LLVM 19.
target_compile_options(samebrot_back_end PRIVATE
  -fno-sanitize=all -fvisibility=hidden -Wno-deprecated-declarations)
# It shows nothing of LLVM, since the program may have another.
target_link_options(samebrot_back_end PRIVATE -fno-sanitize=all -s LINKER:--gc-sections
  LINKER:--exclude-libs,ALL LINKER:--wrap=__cxa_atexit LINKER:--as-needed LINKER:-z,nodelete LINKER:-z,defs)
