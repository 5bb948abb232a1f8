# Puts the headers of ../shims in front of the toolkit's and the C library's, to mend their clashes.
include_guard(GLOBAL)

function(samebrot_add_shims target)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH toolchains)
  set(clang_for_windows "$<AND:$<PLATFORM_ID:Windows>,$<COMPILE_LANG_AND_ID:CUDA,Clang>>")
  set(nvcc_for_linux "$<AND:$<PLATFORM_ID:Linux>,$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>>")
  # As include directories these could become -isystem, and fall behind the toolkit's own.
  target_compile_options(${target} INTERFACE
    "$<${clang_for_windows}:-I${toolchains}/shims/mingw>"
    "$<${nvcc_for_linux}:-I${toolchains}/shims/glibc>")
endfunction()
