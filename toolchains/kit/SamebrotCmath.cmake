# samebrot::cmath: samebrot::portable, and samebrot/cmath.hpp before every C++ and CUDA source.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotPortable.cmake")

# What nvcc needs besides `-include samebrot/cmath.hpp`; the header that it names says why.
function(samebrot_cmath_nvcc_flags result)
  set(header samebrot/cmath/nvcc_first.hpp)
  if(MSVC)
    set(${result} "-Xcompiler=/FI${header}" PARENT_SCOPE)
  else()
    set(${result} "-Xcompiler=--include=${header}" PARENT_SCOPE)
  endif()
endfunction()

function(samebrot_define_cmath include_directory)
  if(TARGET samebrot::cmath)
    return()
  endif()
  samebrot_define_portable("${include_directory}")
  add_library(samebrot::cmath INTERFACE IMPORTED GLOBAL)
  target_link_libraries(samebrot::cmath INTERFACE samebrot::portable)

  set(header samebrot/cmath.hpp)
  set(for_host "SHELL:-include ${header}")
  if(MSVC)
    set(for_host "/FI${header}")
  endif()
  samebrot_cmath_nvcc_flags(nvcc_flags)
  target_compile_options(samebrot::cmath INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${for_host}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include ${header}>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${nvcc_flags}>")
  if(MINGW)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH toolchains)
    target_compile_options(samebrot::cmath INTERFACE
      "$<$<COMPILE_LANGUAGE:CXX>:-I${toolchains}/shims/cmath;-DSAMEBROT_CMATH_HAS_SHIMS>")
  endif()
endfunction()
